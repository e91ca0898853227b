import { expect, test } from 'vitest';
import { watchForGaps } from './gaps';
import type { ConnectionState } from './transport';

function gapsIn(steps: (number | ConnectionState | 'resync')[]): number {
  let gaps = 0;
  const listener = watchForGaps({ onEvent: () => undefined, onState: () => undefined }, () => gaps++);
  for (const step of steps) {
    if (typeof step === 'number') listener.onEvent({ seq: step, name: 'goals/updated', payload: {} });
    else if (step === 'resync') listener.onEvent({ seq: 0, name: step, payload: {} });
    else listener.onState(step);
  }
  return gaps;
}

test('an unbroken stream has no gap, wherever it starts', () => {
  expect(gapsIn(['open', 41, 42, 43])).toBe(0);
});

test('a skipped number, a resync and a reconnection are one gap each', () => {
  expect(gapsIn(['open', 1, 3, 4])).toBe(1);
  expect(gapsIn(['open', 1, 'resync', 900])).toBe(1);
  expect(gapsIn(['open', 7, 'reconnecting', 'reconnecting', 'open', 1, 2])).toBe(1);
});
