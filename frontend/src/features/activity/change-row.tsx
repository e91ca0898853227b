import { call } from '@/api';
import { Badge, Button, cn, href, isCardStatus, navigate, statusLook, toast } from '@/ui';
import {
  BookOpen,
  Dot,
  Inbox,
  MessageCircle,
  SquareKanban,
  Target,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import { describe } from './describe';
import { headline, type Batch } from './sittings';
import { t } from './strings';
import type { Change } from './use-history';
import { useUndo } from './use-undo-shortcuts';

const icons: Record<string, LucideIcon> = {
  card: SquareKanban,
  cards: SquareKanban,
  board: SquareKanban,
  goal: Target,
  thread_goal: Target,
  thread: MessageCircle,
  memory: BookOpen,
  import: Inbox,
};

/** Where each kind of thing is shown. A card may have changed boards since. */
const places: Record<string, (id: string) => string | Promise<string>> = {
  card: async (key) => href('tasks', (await call('card.get', { key: Number(key) })).boardId, { card: key }),
  goal: () => href('goals'),
  thread: (id) => href('thread', id),
  thread_goal: (id) => href('thread', id),
  memory: (id) => href('settings', 'memory', { entry: id }),
};

export function ChangeRow({ batch }: { batch: Batch }) {
  const change = headline(batch);
  const { entity, entityId, label, after, undone, reverts } = change;
  const Icon = reverts > 0 ? Undo2 : (icons[entity] ?? Dot);
  const place = places[entity];
  const status =
    entity === 'card' && change.action === 'moved' && isCardStatus(after.status)
      ? statusLook(after.status)
      : undefined;
  return (
    <li className="group flex h-8 items-center gap-2">
      <Icon className="size-3.5 text-muted" />
      <span className="shrink-0 text-muted">{describe(change)}</span>
      <button
        type="button"
        disabled={!place}
        onClick={() => void Promise.resolve(place?.(entityId)).then((to) => to && navigate(to), toast.error)}
        className={cn('truncate rounded enabled:hover:underline', undone && 'text-muted line-through')}
      >
        {label || t('untitled')}
      </button>
      {status && (
        <Badge>
          <status.icon className={cn('size-3 stroke-2', status.colour)} />
          {status.label}
        </Badge>
      )}
      {batch.length > 1 && (
        <span className="shrink-0 text-xs text-muted">{t('andMore', { count: batch.length - 1 })}</span>
      )}
      <UndoButton change={change} />
    </li>
  );
}

export function UndoButton({ change }: { change: Change }) {
  const undo = useUndo();
  if (change.undone) return <span className="ml-auto shrink-0 text-xs text-muted">{t('undone')}</span>;
  if (!change.undoable) return null;
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={Undo2}
      onClick={() => undo.mutate({ batch: change.batch })}
      className="-mr-2 ml-auto opacity-0 group-hover:opacity-100 focus:opacity-100"
    >
      {t('undo')}
    </Button>
  );
}
