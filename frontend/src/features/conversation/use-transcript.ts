import { call, useEvent, type Message } from '@/api';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { toRows } from './rows';

/** A conversation's rows, oldest first: the pages loaded so far, and whatever has been stored since. */
export function useTranscript(threadId: string) {
  const pages = useInfiniteQuery({
    queryKey: ['thread.messages', { threadId }, 'pages'],
    queryFn: ({ pageParam }) => call('thread.messages', { threadId, before: pageParam, limit: 100 }),
    initialPageParam: 0,
    getNextPageParam: (page) => (page.more ? page.messages.at(-1)?.seq : undefined),
    gcTime: 0, // Coming back reads one page, not every page that was scrolled through.
  });

  // Kept beside the pages, where a fetch that is in flight cannot overwrite them.
  const [arrived, setArrived] = useState<Message[]>([]);
  useEvent(
    'thread/message',
    (message) => message.threadId === threadId && setArrived((all) => [...all, message]),
  );
  useEvent('resync', () => setArrived([]));

  const rows = useMemo(
    () => pages.data && toRows([...pages.data.pages.flatMap((page) => page.messages), ...arrived]),
    [pages.data, arrived],
  );
  const loadOlder =
    pages.hasNextPage && !pages.isFetching && !pages.isError ? pages.fetchNextPage : undefined;
  return { rows, loadOlder, error: pages.error, refetch: pages.refetch };
}
