import { Spinner } from '@/ui';
import {
  BookOpen,
  CircleAlert,
  FileText,
  Globe,
  SquareKanban,
  SquareTerminal,
  Target,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { FoldRow } from './fold-row';
import type { CallWithResult } from './rows';
import { t } from './strings';
import { toolLabel } from './tool-strings';

const familyIcons: Record<string, LucideIcon> = {
  goal: Target,
  goals: Target,
  todo: SquareKanban,
  memory: BookOpen,
  file: FileText,
  run: SquareTerminal,
  web: Globe,
};

/** The arguments that say the most about a call, best first. */
const telling = [
  'path',
  'content',
  'objective',
  'text',
  'question',
  'summary',
  'query',
  'command',
  'url',
  'pattern',
  'status',
];

function gistOf(args: unknown): string | undefined {
  const values = new Map<string, unknown>(Object.entries(args ?? {}));
  const gist = [...telling.map((name) => values.get(name)), ...values.values()].find(
    (value) => typeof value === 'string',
  );
  return gist?.slice(0, 200);
}

export function ToolCallRow({ call, result, running }: CallWithResult & { running: boolean }) {
  const Icon = familyIcons[call.name.split('_')[0] ?? ''] ?? Wrench;
  const icon = result?.isError ? (
    <CircleAlert className="text-danger" />
  ) : !result && running ? (
    <Spinner />
  ) : (
    <Icon />
  );
  const label = toolLabel(call.name);
  return (
    <FoldRow
      icon={icon}
      label={result?.isError ? t('callFailed', { label }) : label}
      detail={gistOf(call.arguments)}
    >
      <Verbatim title={call.name} text={call.malformed ?? JSON.stringify(call.arguments, null, 2)} />
      {result && <Verbatim title={t('result')} text={result.text} />}
    </FoldRow>
  );
}

function Verbatim({ title, text }: { title: string; text: string }) {
  return (
    <figure>
      <figcaption className="mb-1 text-xs text-muted">{title}</figcaption>
      <pre
        tabIndex={0}
        className="max-h-64 overflow-y-auto rounded-lg border bg-sunken px-3 py-2 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {text}
      </pre>
    </figure>
  );
}
