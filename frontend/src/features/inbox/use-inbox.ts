import { call, taskSources, useEvent, type InboxCard, type InboxFilter, type InboxGroup } from '@/api';
import { keepPreviousData, queryOptions, useQuery, useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';

export const inboxKey = ['inbox'];
export const sectionsKey = [...inboxKey, 'sections'];

const firstPage = 50;
const nextPage = 200;
const settleMs = 100;

/** One source's cards, as far as they are loaded. */
export interface Section {
  source: string;
  live: boolean;
  cards: InboxCard[];
  more: boolean;
  /** Unknown for a search with more matches than are loaded. */
  total: number | undefined;
}

export type View = Required<Omit<InboxFilter, 'source'>>;

/** Counting reads every card, so it is repeated when the inbox changes and not for each search. */
export const groupsQuery = queryOptions({
  queryKey: [...inboxKey, 'groups'],
  queryFn: () => call('inbox.groups', {}),
  staleTime: Infinity,
});

async function loadSection(group: InboxGroup, view: View, wanted: number): Promise<Section> {
  const { source } = group;
  let cards: InboxCard[] = [];
  let cursor = '';
  do {
    const page = await call('inbox.list', { ...view, source, cursor, limit: wanted - cards.length });
    cards = cards.concat(page.cards);
    cursor = page.next;
  } while (cursor && cards.length < wanted);
  const more = cursor !== '';
  const counted = view.text ? undefined : view.closed ? group.closed : group.open;
  return { source, live: group.sourceId !== 0, cards, more, total: more ? counted : cards.length };
}

/** The first cards of every source. A long one grows on request, so that it does not bury the next. */
export function useSections(view: View) {
  const client = useQueryClient();
  const [sizes, setSizes] = useState<[source: string, size: number][]>([]);
  const result = useQuery({
    queryKey: [...sectionsKey, view, sizes],
    placeholderData: keepPreviousData,
    gcTime: 0,
    async queryFn() {
      const groups = await client.query(groupsQuery);
      const sections = await Promise.all(
        groups
          .filter((group) => (view.closed ? group.closed : group.open) > 0)
          .map((group) => loadSection(group, view, new Map(sizes).get(group.source) ?? firstPage)),
      );
      return { view, sections: sections.filter(({ cards }) => cards.length > 0) };
    },
  });
  const showMore = ({ source, cards }: Section) =>
    setSizes([...new Map(sizes).set(source, cards.length + nextPage)]);
  return { ...result, showMore };
}

export type Loaded = NonNullable<ReturnType<typeof useSections>['data']>;

/** Refetches the counts and the list when the inbox changes, once for a burst of events. */
export function useInboxChanges() {
  const client = useQueryClient();
  const filter = { queryKey: inboxKey };
  const timer = useRef<number>(undefined);
  function refresh() {
    timer.current ??= window.setTimeout(() => {
      timer.current = undefined;
      // A triage under way refetches when it ends. Sooner would bring its rows back for a moment.
      if (client.isMutating({ mutationKey: inboxKey })) return;
      void client.cancelQueries(filter).then(() => client.invalidateQueries(filter));
    }, settleMs);
  }
  useEvent('board/updated', refresh);
  useEvent('card/updated', ({ card, previous }) => {
    if (card.boardId === taskSources || previous?.boardId === taskSources) refresh();
  });
}
