import { call, useEvent, useRefresh, type Params, type Result } from '@/api';
import { useInfiniteQuery } from '@tanstack/react-query';

export type Change = Result<'history.list'>['changes'][number];

/** The changes that match, newest first, a page at a time. */
export function useHistory(filter: Params<'history.list'>) {
  const refresh = useRefresh();
  useEvent('history/updated', () => refresh('history.list', filter));
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['history.list', filter, 'pages'],
    queryFn: ({ pageParam }) => call('history.list', { ...filter, before: pageParam, limit: 100 }),
    initialPageParam: 0,
    getNextPageParam: (page) => (page.more ? page.changes.at(-1)?.id : undefined),
    gcTime: 0,
  });
  return {
    changes: data?.pages.flatMap((page) => page.changes),
    error,
    refetch,
    loadMore: hasNextPage ? () => void fetchNextPage() : undefined,
  };
}
