import { expect, test } from 'vitest';
import { advance, noReply, replyOf } from './live-reply';

type Action = Parameters<typeof advance>[1];

const part =
  (type: 'batch' | 'snapshot') =>
  (stream: number, index: number, text: string): Action => ({
    type,
    delta: { threadId: 't', stream, index, text, reasoning: '', tool: '' },
  });
const batch = part('batch');
const snapshot = part('snapshot');
const textAfter = (actions: Action[]) => replyOf(actions.reduce(advance, noReply)).text;

test.each([0, 1, 2, 3])('a snapshot that arrives after %i batches gives the same text', (position) => {
  const batches = [batch(1, 2, 'b'), batch(1, 3, 'c'), batch(1, 4, 'd')];
  expect(textAfter(batches.toSpliced(position, 0, snapshot(1, 3, 'abc')))).toBe('abcd');
});

test('a new attempt voids the one before', () => {
  expect(textAfter([batch(1, 1, 'old'), batch(2, 1, 'new'), snapshot(1, 1, 'old')])).toBe('new');
});

test('a late snapshot does not bring back a stored reply, but one after a gap counts', () => {
  expect(textAfter([{ type: 'stored' }, snapshot(1, 1, 'a')])).toBe('');
  expect(textAfter([batch(9, 1, 'x'), { type: 'stored' }, { type: 'resync' }, snapshot(1, 1, 'a')])).toBe(
    'a',
  );
});
