import { desktop } from '@/api';
import { FolderOpen } from 'lucide-react';
import { IconButton } from './button';
import { t } from './strings';
import { toast } from './toast';

/** Opens the native folder dialog. A browser has none, so there it renders nothing. */
export function BrowseButton({ onPick }: { onPick: (path: string) => unknown }) {
  if (!desktop) return null;
  const browse = async () => {
    const path = await desktop?.PickFolder();
    if (path) await onPick(path);
  };
  return (
    <IconButton
      icon={FolderOpen}
      variant="secondary"
      size="lg"
      label={t('browse')}
      onClick={() => void browse().catch(toast.error)}
    />
  );
}
