import { IconButton, Menu, MenuItem } from '@/ui';
import { Archive, ArchiveRestore, Ellipsis, Trash2, Undo2 } from 'lucide-react';
import type { ComponentProps } from 'react';
import { t } from './strings';
import { titleOf, useThreadActions, type Thread } from './use-thread';

export function ThreadMenu({
  thread,
  ...button
}: { thread: Thread } & Pick<ComponentProps<typeof IconButton>, 'size' | 'className'>) {
  const { toggleArchived, remove, restore } = useThreadActions(thread);
  if (thread.deleted) return <IconButton icon={Undo2} label={t('restore')} onClick={restore} {...button} />;
  return (
    <Menu
      trigger={<IconButton icon={Ellipsis} label={t('actionsFor', { title: titleOf(thread) })} {...button} />}
    >
      <MenuItem icon={thread.archived ? ArchiveRestore : Archive} onSelect={toggleArchived}>
        {t(thread.archived ? 'unarchive' : 'archive')}
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={remove}>
        {t('delete')}
      </MenuItem>
    </Menu>
  );
}
