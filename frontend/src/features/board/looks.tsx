import { cn } from '@/ui';
import {
  ChevronDown,
  ChevronsUp,
  ChevronUp,
  Circle,
  CircleCheck,
  CircleEllipsis,
  CircleMinus,
  CirclePlay,
  CircleX,
  Contrast,
  Equal,
  Minus,
  type LucideIcon,
} from 'lucide-react';
import { statuses, type Status } from './card';
import { t } from './strings';

/** How a status or a priority is shown: never by colour alone. */
export interface Look {
  label: string;
  icon: LucideIcon;
  colour: string;
}

const statusLooks = {
  todo: { icon: Circle, colour: 'text-status-todo' },
  awaiting_approval: { icon: CircleEllipsis, colour: 'text-status-awaiting-approval' },
  ready: { icon: CirclePlay, colour: 'text-status-ready' },
  in_progress: { icon: Contrast, colour: 'text-status-in-progress [&>path]:fill-current [&>path]:stroke-0' },
  blocked: { icon: CircleMinus, colour: 'text-status-blocked' },
  done: { icon: CircleCheck, colour: 'text-status-done' },
  rejected: { icon: CircleX, colour: 'text-status-rejected' },
};

export const statusLook = (status: Status): Look => ({ ...statusLooks[status], label: t(status) });

/** Indexed by priority. */
export const priorityLooks = (): Look[] => [
  { label: t('noPriority'), icon: Minus, colour: 'text-faint' },
  { label: t('low'), icon: ChevronDown, colour: 'text-muted' },
  { label: t('medium'), icon: Equal, colour: 'text-muted' },
  { label: t('high'), icon: ChevronUp, colour: 'text-warning' },
  { label: t('urgent'), icon: ChevronsUp, colour: 'text-danger' },
];

export function LookIcon({ look, className }: { look: Look; className?: string }) {
  return <look.icon className={cn('size-3.5 stroke-2', look.colour, className)} />;
}

const toOption = <Value extends string>(value: Value, look: Look) => ({
  value,
  label: look.label,
  icon: <LookIcon look={look} />,
});

export const statusOptions = () => statuses.map((status) => toOption(status, statusLook(status)));

export const priorityOptions = () => priorityLooks().map((look, level) => toOption(String(level), look));
