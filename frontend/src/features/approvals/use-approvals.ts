import { query, useEvent, useOptimistic, useRefresh, type Params } from '@/api';
import { useQuery } from '@tanstack/react-query';

export function useApprovals(params: Params<'approval.list'>) {
  const refresh = useRefresh();
  const reload = () => refresh('approval.list', params);
  useEvent('approval/requested', reload);
  useEvent('approval/settled', reload);
  useEvent('board/updated', reload);
  useEvent('card/updated', ({ card, previous }) => {
    if ([card.status, previous?.status].includes('awaiting_approval')) reload();
  });
  return useQuery(query('approval.list', params));
}

/** Answers take their approvals out of the list at once. */
export function useAnswer(params: Params<'approval.list'>) {
  return useOptimistic('approval.answer', query('approval.list', params), (page, { ids }) => ({
    approvals: page.approvals.filter(({ id }) => !ids.includes(id)),
    total: page.total - ids.length,
  })).mutateAsync;
}

export type SendAnswer = ReturnType<typeof useAnswer>;
