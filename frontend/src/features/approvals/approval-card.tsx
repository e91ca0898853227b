import type { Approval } from '@/api';
import { Badge, href, RelativeTime } from '@/ui';
import { Globe, ListChecks, Plug, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { DecisionBar } from './decision-bar';
import { ExactText } from './exact-text';
import { Plan } from './plan';
import { t } from './strings';
import type { SendAnswer } from './use-approvals';

export const kindIcons = { plan: ListChecks, command: Terminal, host: Globe, mcp_tool: Plug };

interface ApprovalCardProps {
  approval: Approval;
  send: SendAnswer;
  /** Goes before the title, such as a checkbox. */
  lead?: ReactNode;
}

export function ApprovalCard({ approval, send, lead }: ApprovalCardProps) {
  const { kind, title, card, threadId } = approval;
  const place = card ? href('tasks', card.boardId, { card: String(card.key) }) : href('thread', threadId);
  return (
    <article aria-label={title} className="space-y-3 rounded-xl border bg-raised p-4">
      <header className="flex items-start gap-2.5">
        {lead}
        <Badge icon={kindIcons[kind]}>{t(kind)}</Badge>
        <a href={place} className="min-w-0 flex-1 font-medium wrap-anywhere hover:underline">
          {title || t('untitled')}
        </a>
        <RelativeTime time={approval.createdAt} className="mt-0.5 shrink-0 text-xs text-muted" />
      </header>
      {card ? <Plan card={card} folder={approval.folder} /> : <Call {...approval} />}
      <DecisionBar approvals={[approval]} draftKey={card ? `card:${card.key}` : approval.id} send={send} />
    </article>
  );
}

function Call({ kind, subject, detail, folder }: Approval) {
  return (
    <div className="space-y-1.5">
      <ExactText>{subject}</ExactText>
      {detail && detail !== subject && <ExactText>{detail}</ExactText>}
      {kind === 'command' && <p className="text-xs wrap-anywhere text-muted">{t('runsIn', { folder })}</p>}
    </div>
  );
}
