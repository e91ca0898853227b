import { query, useCommand, useEvent, useRefresh, type Backup } from '@/api';
import { currentLanguage, formatDateTime } from '@/i18n';
import { Badge, Button, Dialog, FieldError, FormGroup, FormRow, Notice, toast } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { t } from './backup-strings';

const shownAtFirst = 8;

const restorable = ({ kind }: Backup) => kind !== 'damaged';

const formatSize = (bytes: number) =>
  (bytes / 1e6).toLocaleString(currentLanguage(), {
    style: 'unit',
    unit: 'megabyte',
    maximumFractionDigits: 1,
  });

function useBackups() {
  const refresh = useRefresh();
  useEvent('backup/updated', () => refresh('backup.list'));
  useEvent('workspace/damaged', () => refresh('backup.list'));
  return useQuery(query('backup.list', {}));
}

function useRestore() {
  return useCommand('backup.restore', {
    meta: { inline: true },
    onSuccess: ({ at }) => toast.show(t('restored', { time: formatDateTime(at) })),
  });
}

export function Backups() {
  const { data, error } = useBackups();
  const create = useCommand('backup.create', { meta: { inline: true } });
  const [restoring, setRestoring] = useState<Backup>();
  const [shown, setShown] = useState(shownAtFirst);
  const backups = data?.backups ?? [];
  const showAll = backups.length > shown && (
    <Button variant="ghost" onClick={() => setShown(Infinity)}>
      {t('showAll', { number: backups.length })}
    </Button>
  );
  return (
    <FormGroup title={t('backups')} footer={showAll}>
      <FormRow
        label={t('database')}
        hint={data && t('databaseHint', { folder: data.folder })}
        error={create.error ?? error}
      >
        {(control) => (
          <Button {...control} busy={create.isPending} onClick={() => create.mutate({})}>
            {t('backUpNow')}
          </Button>
        )}
      </FormRow>
      {backups.slice(0, shown).map((backup) => (
        <div key={backup.name} role="group" aria-label={backup.name} className="flex h-11 items-center gap-2">
          <time dateTime={backup.at} title={backup.name}>
            {formatDateTime(backup.at)}
          </time>
          <Badge tone={restorable(backup) ? 'neutral' : 'danger'}>{t(backup.kind)}</Badge>
          <span className="ml-auto text-xs text-muted tabular-nums">{formatSize(backup.bytes)}</span>
          <Button variant="ghost" disabled={!restorable(backup)} onClick={() => setRestoring(backup)}>
            {t('restore')}
          </Button>
        </div>
      ))}
      {restoring && <RestoreDialog backup={restoring} onClose={() => setRestoring(undefined)} />}
    </FormGroup>
  );
}

function RestoreDialog({ backup: { name, at }, onClose }: { backup: Backup; onClose: () => void }) {
  const restore = useRestore();
  const footer = (
    <>
      <Button onClick={onClose}>{t('cancel')}</Button>
      <Button
        variant="primary"
        busy={restore.isPending}
        onClick={() => restore.mutate({ name }, { onSuccess: onClose })}
      >
        {t('restore')}
      </Button>
    </>
  );
  return (
    <Dialog title={t('restoreTitle')} onClose={onClose} footer={footer}>
      <p>{t('restoreHint', { time: formatDateTime(at) })}</p>
      <p className="mt-2 text-muted">{t('pauses')}</p>
      <FieldError error={restore.error} />
    </Dialog>
  );
}

/** Above every screen while the database is damaged. Its button takes the newest backup that is sound. */
export function DamageBanner() {
  const { data } = useBackups();
  const restore = useRestore();
  if (!data?.damaged) return null;
  const newest = data.backups.find(restorable);
  const action = newest && (
    <Button size="sm" busy={restore.isPending} onClick={() => restore.mutate({})}>
      {t('restore')}
    </Button>
  );
  return (
    <Notice tone="danger" action={action} className="shrink-0 rounded-none border-x-0 border-t-0 px-4">
      <span className="font-medium">{t('isDamaged')} </span>
      {newest ? t('newest', { time: formatDateTime(newest.at) }) : t('noBackup', { folder: data.folder })}
      <FieldError error={restore.error} />
    </Notice>
  );
}
