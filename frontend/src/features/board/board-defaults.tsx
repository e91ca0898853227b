import { call, desktop, query, type Result } from '@/api';
import { Dialog, IconButton, LoadError, NumberRow, TextRow, toast } from '@/ui';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import { t } from './card-strings';

/** Opens the system's folder picker. A browser has none, so there the path is typed. */
export function FolderButton({ onPick }: { onPick: (folder: string) => unknown }) {
  const pick = () =>
    void desktop
      ?.PickFolder()
      .then((folder) => folder && onPick(folder))
      .catch(toast.error);
  return desktop && <IconButton icon={FolderOpen} label={t('chooseFolder')} onClick={pick} />;
}

/** The folder and limits that a board's runs use when their card sets none. */
export function BoardDefaults({ boardId, onClose }: { boardId: string; onClose: () => void }) {
  const client = useQueryClient();
  const options = query('board.getDefaults', { boardId });
  const { data, error, refetch } = useQuery(options);

  // Each save sends all three values, so it starts from what the one before it stored.
  const { mutateAsync: save } = useMutation({
    scope: { id: 'board.setDefaults' },
    meta: { inline: true },
    mutationFn: async (change: Partial<Result<'board.getDefaults'>>) =>
      call('board.setDefaults', { ...(await call('board.getDefaults', { boardId })), ...change }),
    onSuccess: (saved) => client.setQueryData(options.queryKey, saved),
  });

  return (
    <Dialog title={t('runDefaults')} onClose={onClose} className="max-w-lg">
      <p className="text-muted">{t('runDefaultsHint')}</p>
      {error && <LoadError error={error} onRetry={refetch} />}
      {data && (
        <div className="mt-1 -mb-3 divide-y">
          <TextRow
            label={t('folder')}
            placeholder={t('ownFolder')}
            value={data.folder}
            onSave={(folder) => save({ folder })}
            after={<FolderButton onPick={(folder) => save({ folder })} />}
          />
          <NumberRow
            label={t('tokenBudget')}
            placeholder={t('default')}
            value={data.tokenBudget}
            onSave={(tokens) => save({ tokenBudget: Math.round(tokens) })}
          />
          <NumberRow
            label={t('timeLimit')}
            placeholder={t('default')}
            value={data.timeLimitSeconds / 60}
            onSave={(minutes) => save({ timeLimitSeconds: Math.round(minutes * 60) })}
          />
        </div>
      )}
    </Dialog>
  );
}
