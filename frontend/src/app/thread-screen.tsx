import { useHasModel } from '@/api';
import { ThreadApprovals } from '@/features/approvals';
import { ConversationBoard } from '@/features/board';
import { ConversationScreen } from '@/features/conversation';
import { ConnectModel } from '@/features/model';

export function ThreadScreen() {
  const hasModel = useHasModel();
  return (
    <ConversationScreen
      Board={ConversationBoard}
      Approvals={ThreadApprovals}
      connectModel={hasModel ? undefined : <ConnectModel />}
    />
  );
}
