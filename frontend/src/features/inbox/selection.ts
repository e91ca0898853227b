import type { InboxCard, InboxSelection } from '@/api';
import type { Section, View } from './use-inbox';

export interface Selection {
  /** The sources whose every match is selected, loaded or not. */
  sources: string[];
  /** The cards that are picked from another source, or left out of one of those. */
  flipped: ReadonlySet<number>;
}

export const only = (cards: InboxCard[]): Selection => ({
  sources: [],
  flipped: new Set(cards.map(({ key }) => key)),
});

export const nothing = only([]);

export const covers = (selection: Selection, source: string) => selection.sources.includes(source);

export const includes = (selection: Selection, card: InboxCard) =>
  covers(selection, card.source) !== selection.flipped.has(card.key);

export function loadedCards(selection: Selection, sections: Section[]): InboxCard[] {
  return sections.flatMap(({ cards }) => cards.filter((card) => includes(selection, card)));
}

export function withCards(selection: Selection, cards: InboxCard[], selected: boolean): Selection {
  const flipped = new Set(selection.flipped);
  for (const { key, source } of cards) {
    if (covers(selection, source) === selected) flipped.delete(key);
    else flipped.add(key);
  }
  return { ...selection, flipped };
}

/** Names the cards where they are all loaded, so that one which arrives later is not swept along. */
export function withSection(selection: Selection, section: Section, selected: boolean): Selection {
  const sources = selection.sources.filter((source) => source !== section.source);
  if (selected && section.more) sources.push(section.source);
  return withCards({ ...selection, sources }, section.cards, selected);
}

export const everything = (sections: Section[]) =>
  sections.reduce((selection, section) => withSection(selection, section, true), nothing);

/** Undefined where only the backend can tell. */
export function sizeOf(selection: Selection, sections: Section[]): number | undefined {
  let size = loadedCards(selection, sections).length;
  for (const { total, cards } of sections.filter(({ source }) => covers(selection, source))) {
    if (total === undefined) return undefined;
    size += total - cards.length;
  }
  return size;
}

export function toRequest(selection: Selection, sections: Section[], view: View): InboxSelection {
  const { sources, flipped } = selection;
  const keysIn = (covered: boolean) =>
    sections
      .filter(({ source }) => covers(selection, source) === covered)
      .flatMap(({ cards }) => cards.map(({ key }) => key).filter((key) => flipped.has(key)));
  return {
    keys: keysIn(false),
    ...(sources.length > 0 && { matching: view, sources, except: keysIn(true) }),
  };
}

export function without(selection: Selection, sections: Section[]): Section[] {
  return sections.flatMap((section) => {
    const cards = section.cards.filter((card) => !includes(selection, card));
    const whole = covers(selection, section.source);
    if (cards.length === 0 && (whole || !section.more)) return [];
    if (whole) return { ...section, cards, total: cards.length, more: false };
    return { ...section, cards, total: section.total && section.total - section.cards.length + cards.length };
  });
}
