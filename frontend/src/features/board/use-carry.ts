import { useState } from 'react';
import type { Summary } from './card';
import { cardsOf, placement, slotOf, step, without, type Arrow, type Slot } from './slot';
import { t } from './strings';
import type { CardActions } from './use-card-actions';
import type { Lane } from './use-lanes';

interface Carried {
  key: number;
  by: 'pointer' | 'keyboard';
  /** Absent while the pointer is outside every lane. */
  slot?: Slot;
}

/** The line that shows where a drop would land: at one edge of a card. */
export interface DropMark {
  key: number;
  edge: 'top' | 'bottom';
}

const sameSlot = (a?: Slot, b?: Slot) => a?.lane === b?.lane && a?.index === b?.index;

/** A card being moved. Pointer and keyboard both aim it at a slot; nothing changes before it is dropped. */
export function useCarry(lanes: Lane[], place: CardActions['place']) {
  const [carried, setCarried] = useState<Carried>();
  const [announcement, announce] = useState('');

  // Looked up afresh, since an agent may move or remove the card while it is held.
  const home = carried && slotOf(lanes, carried.key);
  const card = home && cardsOf(lanes, home.lane)[home.index];
  const slot = card && carried.slot;

  function describe(moved: Summary, { lane, index }: Slot) {
    const target = lanes.find(({ id }) => id === lane);
    const total = (target?.total ?? 0) + (target?.status === moved.status ? 0 : 1);
    return { title: moved.title, lane: target?.label ?? '', place: index + 1, total };
  }

  function aim(to: Slot | undefined) {
    if (!card || sameSlot(to, slot)) return;
    setCarried({ ...carried, slot: to });
    if (to) announce(t('carriedTo', describe(card, to)));
  }

  function cancel() {
    setCarried(undefined);
    if (card) announce(t('carryCancelled', { title: card.title }));
  }

  function mark(): DropMark | undefined {
    if (!slot || sameSlot(slot, home)) return;
    const others = without(cardsOf(lanes, slot.lane), card);
    const [below, last] = [others[slot.index], others.at(-1)];
    return below ? { key: below.key, edge: 'top' } : last && { key: last.key, edge: 'bottom' };
  }

  return {
    card,
    by: card && carried.by,
    slot,
    mark: mark(),
    announcement,
    aim,
    cancel,
    lift(key: number, by: Carried['by']) {
      const from = slotOf(lanes, key);
      const lifted = from && cardsOf(lanes, from.lane)[from.index];
      if (!lifted) return;
      setCarried({ key, by, slot: from });
      announce(t('lifted', describe(lifted, from)));
    },
    /** Moves the aim by an arrow key, through the lanes in the order in which they are shown. */
    nudge(arrow: Arrow, shown: Lane[], stacked: boolean) {
      if (!slot) return;
      const sizes = shown.map(({ id, cards }) => ({ id, slots: without(cards, card).length + 1 }));
      aim(step(sizes, slot, arrow, stacked));
    },
    drop(to: Slot | undefined) {
      const lane = lanes.find(({ id }) => id === to?.lane);
      if (!card || !to || !lane?.status) {
        cancel();
        return;
      }
      setCarried(undefined);
      announce(t('dropped', describe(card, to)));
      if (!sameSlot(to, home)) place(card, lane.status, placement(card, without(lane.cards, card), to.index));
    },
  };
}

export type Carry = ReturnType<typeof useCarry>;
