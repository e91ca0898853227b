import type { InboxCard, InboxSelection } from '@/api';
import type { Section, View } from './use-inbox';

/** Single cards, or all that the view matches, loaded or not, in one source or in every one. */
export type Selection = { keys: ReadonlySet<number> } | { all: true; source?: string };

export const nothing: Selection = { keys: new Set() };

export const only = (cards: InboxCard[]): Selection => ({ keys: new Set(cards.map(({ key }) => key)) });

export function includes(selection: Selection, card: InboxCard): boolean {
  return 'keys' in selection ? selection.keys.has(card.key) : covers(selection, card.source);
}

/** Whether the selection takes in a source's cards that are not loaded. */
export function covers(selection: Selection, source: string): boolean {
  return 'all' in selection && (selection.source ?? source) === source;
}

export function loadedCards(selection: Selection, sections: Section[]): InboxCard[] {
  return sections.flatMap(({ cards }) => cards.filter((card) => includes(selection, card)));
}

/** Names the cards where they are all loaded, so that one which arrives later is not swept along. */
export function everything(sections: Section[], source?: string): Selection {
  const all: Selection = { all: true, source };
  const partial = sections.some((section) => section.more && covers(all, section.source));
  return partial ? all : only(loadedCards(all, sections));
}

/** Undefined where only the backend can tell. */
export function sizeOf(selection: Selection, sections: Section[]): number | undefined {
  if ('keys' in selection) return loadedCards(selection, sections).length;
  const covered = sections.filter(({ source }) => covers(selection, source));
  if (covered.some(({ total }) => total === undefined)) return undefined;
  return covered.reduce((sum, { total = 0 }) => sum + total, 0);
}

export function toRequest(selection: Selection, sections: Section[], view: View): InboxSelection {
  return 'keys' in selection
    ? { keys: loadedCards(selection, sections).map(({ key }) => key) }
    : { matching: { ...view, source: selection.source } };
}

export function without(selection: Selection, sections: Section[]): Section[] {
  return sections.flatMap((section) => {
    const cards = section.cards.filter((card) => !includes(selection, card));
    if (covers(selection, section.source) || (cards.length === 0 && !section.more)) return [];
    return { ...section, cards, total: section.total && section.total - section.cards.length + cards.length };
  });
}
