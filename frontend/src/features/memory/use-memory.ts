import { call, useEvent, useRefresh, type MemoryKind, type Result } from '@/api';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';

export type MemoryHit = Result<'memory.list'>['entries'][number];

const pageSize = 50;

export function useMemory(filter: { query: string; kind?: MemoryKind }) {
  const refresh = useRefresh();
  useEvent('memory/updated', () => refresh('memory.list'));
  useEvent('settings/updated', () => refresh('memory.list')); // The notes folder may have changed.
  return useInfiniteQuery({
    queryKey: ['memory.list', filter, 'pages'],
    queryFn: ({ pageParam }) => call('memory.list', { ...filter, offset: pageParam, limit: pageSize }),
    initialPageParam: 0,
    getNextPageParam: (page, _pages, offset) =>
      offset + pageSize < page.total ? offset + pageSize : undefined,
    placeholderData: keepPreviousData,
  });
}
