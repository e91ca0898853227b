import { useState } from 'react';
import type { Lane } from './use-lanes';

/** The cards picked for a bulk edit. One that leaves the view is no longer among them. */
export function useSelection(lanes: Lane[]) {
  const [keys, setKeys] = useState<ReadonlySet<number>>(new Set());
  const all = () => lanes.flatMap((lane) => lane.cards);
  const add = (more: { key: number }[]) => setKeys(new Set([...keys, ...more.map((card) => card.key)]));

  return {
    keys,
    cards: keys.size > 0 ? all().filter((card) => keys.has(card.key)) : [],
    add,
    clear: () => setKeys(new Set()),
    toggle(key: number) {
      const next = new Set(keys);
      if (!next.delete(key)) next.add(key);
      setKeys(next);
    },
    /** Adds the cards from the one picked last up to this one. */
    extendTo(key: number) {
      const cards = all();
      const indexOf = (wanted?: number) => cards.findIndex((card) => card.key === wanted);
      const [from, to] = [indexOf([...keys].at(-1)), indexOf(key)];
      add(from < 0 ? [{ key }] : cards.slice(Math.min(from, to), Math.max(from, to) + 1));
    },
  };
}
