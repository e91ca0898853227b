import { ApprovalCard } from './approval-card';
import { t } from './strings';
import { useAnswer, useApprovals } from './use-approvals';

/** What one conversation waits for, shown above its composer. */
export function ThreadApprovals({ threadId }: { threadId: string }) {
  const params = { threadId, limit: 20 };
  const approvals = useApprovals(params).data?.approvals ?? [];
  const send = useAnswer(params);
  if (approvals.length === 0) return null;
  return (
    <section aria-label={t('approvals')} className="mb-2 max-h-[45%] shrink-0 overflow-y-auto py-1">
      <div className="mx-auto max-w-180 space-y-2 px-4">
        {approvals.map((approval) => (
          <ApprovalCard key={approval.card?.key ?? approval.id} approval={approval} send={send} inline />
        ))}
      </div>
    </section>
  );
}
