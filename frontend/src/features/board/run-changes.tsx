import { errorCode, query, useCommand, useEvent, useRefresh, type Result } from '@/api';
import { Badge, Button, cn, Dialog, Disclosure, FieldError } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { FileDiff, FileMinus, FilePlus, GitBranch, GitMerge, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { t } from './run-strings';

type Run = Result<'run.get'>;

const looks = {
  added: { Icon: FilePlus, colour: 'text-success' },
  modified: { Icon: FileDiff, colour: 'text-muted' },
  deleted: { Icon: FileMinus, colour: 'text-danger' },
};

/** The files that a run changed, each opening to its diff, and what can be done with them. */
export function RunChanges({ run }: { run: Run }) {
  const { threadId } = run;
  const refresh = useRefresh();
  function reload() {
    refresh('changes.list', { threadId });
    refresh('changes.diff', { threadId });
  }
  useEvent('run/updated', ({ id }) => id === run.id && reload());
  useEvent(
    'thread/message',
    (message) => message.threadId === threadId && message.role === 'tool' && reload(),
  );
  const { data, error } = useQuery(query('changes.list', { threadId }));

  if (run.landing === 'discarded') return <p className="text-muted">{t('discarded')}</p>;
  if (!data) return <FieldError error={error} />;
  // A branch without changes still has a worktree to remove.
  if (!data.total) return run.endedAt && run.branch && !run.landing && <Landing run={run} empty />;
  return (
    <div className="border-y py-1">
      {data.files.map(({ path, change }) => {
        const { Icon, colour } = looks[change];
        const title = (
          <>
            <Icon
              role="img"
              aria-hidden={false}
              aria-label={t(change)}
              className={cn('mr-0.5 size-3.5', colour)}
            />
            <span className="truncate font-mono font-normal text-soft">{path}</span>
          </>
        );
        return (
          <Disclosure key={path} title={title} className="[&>button]:max-w-full">
            <Diff threadId={threadId} path={path} />
          </Disclosure>
        );
      })}
      {data.total > data.files.length && (
        <p className="py-1 text-xs text-muted">{t('moreFiles', { count: data.total - data.files.length })}</p>
      )}
      {run.endedAt &&
        (data.restorable ? <Restore threadId={threadId} onRestored={reload} /> : <Landing run={run} />)}
    </div>
  );
}

const maxLines = 2000;
const lineColours: Record<string, string> = {
  '+': 'bg-success/10 text-success',
  '-': 'bg-danger/10 text-danger',
  '@': 'text-muted',
};

function Diff({ threadId, path }: { threadId: string; path: string }) {
  const { data, error } = useQuery(query('changes.diff', { threadId, path }));
  if (!data) return <FieldError error={error} />;
  const all = data.diff.trimEnd().split('\n');
  // The header before the first hunk only repeats the path.
  const lines = all.slice(
    Math.max(
      0,
      all.findIndex((line) => line.startsWith('@@')),
    ),
  );
  return (
    <pre
      tabIndex={0}
      role="region"
      aria-label={path}
      className="mb-2 max-h-96 overflow-auto rounded-md border bg-sunken py-1 font-mono text-xs/5 [tab-size:4]"
    >
      <code className="block w-max min-w-full">
        {lines.slice(0, maxLines).map((line, index) => (
          <span key={index} className={cn('block min-h-5 px-2', lineColours[line.charAt(0)])}>
            {line}
          </span>
        ))}
        {lines.length > maxLines && (
          <span className="px-2 text-muted">{t('moreLines', { count: lines.length - maxLines })}</span>
        )}
      </code>
    </pre>
  );
}

function Landing({ run, empty }: { run: Run; empty?: boolean }) {
  const merge = useCommand('run.merge', { meta: { inline: true } });
  const discard = useCommand('run.discard');
  // Nothing brings a deleted branch back, so this one action asks first.
  const [asking, setAsking] = useState(false);
  return (
    <div className="py-1.5">
      <div className="flex items-center gap-1.5">
        <GitBranch className="size-3.5 text-faint" />
        <span className="flex-1 truncate font-mono text-xs text-muted">{run.branch}</span>
        {run.landing === 'merged' ? (
          <Badge tone="success" icon={GitMerge}>
            {t('merged')}
          </Badge>
        ) : (
          <>
            {empty && <span className="text-xs text-muted">{t('noChanges')}</span>}
            <Button variant="ghost" onClick={() => setAsking(true)}>
              {t('discard')}
            </Button>
            {!empty && (
              <Button
                variant="primary"
                icon={GitMerge}
                busy={merge.isPending}
                onClick={() => merge.mutate({ runId: run.id })}
              >
                {t('merge')}
              </Button>
            )}
          </>
        )}
      </div>
      <FieldError error={merge.error} />
      {asking && (
        <Dialog
          title={t('discardTitle')}
          onClose={() => setAsking(false)}
          footer={
            <>
              <Button onClick={() => setAsking(false)}>{t('keep')}</Button>
              <Button
                variant="danger"
                busy={discard.isPending}
                onClick={() => discard.mutate({ runId: run.id })}
              >
                {t('discard')}
              </Button>
            </>
          }
        >
          <p className="wrap-anywhere text-soft">{t('discardHint', { branch: run.branch })}</p>
        </Dialog>
      )}
    </div>
  );
}

function Restore({ threadId, onRestored }: { threadId: string; onRestored: () => void }) {
  const restore = useCommand('changes.restore', { meta: { inline: true }, onSuccess: onRestored });
  // Refused because a file has changed since the run. Having read which, the person may insist.
  const force = errorCode(restore.error) === 'conflict';
  return (
    <div className="py-1.5">
      <FieldError error={restore.error} className="mb-2" />
      <Button
        icon={Undo2}
        variant={force ? 'danger' : 'secondary'}
        busy={restore.isPending}
        onClick={() => restore.mutate({ threadId, force })}
      >
        {t(force ? 'restoreAnyway' : 'restoreFiles')}
      </Button>
    </div>
  );
}
