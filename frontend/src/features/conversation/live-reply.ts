import { call, useEvent, type Delta } from '@/api';
import { useEffect, useReducer } from 'react';

type Action = { type: 'batch' | 'snapshot'; delta: Delta } | { type: 'stored' | 'resync' };

/** The reply being written. A snapshot and the batches after it may arrive in either order. */
export interface LiveState {
  parts: Delta[];
  /** Set once a reply is stored. Batches then cover everything, and a late snapshot would repeat it. */
  caughtUp: boolean;
}

export const noReply: LiveState = { parts: [], caughtUp: false };

export function advance(state: LiveState, action: Action): LiveState {
  if (!('delta' in action)) return { parts: [], caughtUp: action.type === 'stored' };
  const { type, delta } = action;
  const last = state.parts.at(-1);
  if (type === 'snapshot' && state.caughtUp) return state;
  if (!last || delta.stream > last.stream) return { ...state, parts: [delta] };
  if (delta.stream < last.stream) return state;
  if (type === 'snapshot')
    return { ...state, parts: [delta, ...state.parts.filter((part) => part.index > delta.index)] };
  return delta.index > last.index ? { ...state, parts: [...state.parts, delta] } : state;
}

export function replyOf({ parts }: LiveState) {
  return {
    text: parts.map((part) => part.text).join(''),
    reasoning: parts.map((part) => part.reasoning).join(''),
    tool: parts.at(-1)?.tool ?? '',
  };
}

function catchUp(threadId: string, dispatch: (action: Action) => void) {
  // Without the snapshot only the reply's start is missing, and only until it is stored.
  call('thread.live', { threadId }).then(
    (delta) => dispatch({ type: 'snapshot', delta }),
    () => undefined,
  );
}

export function useLiveReply(threadId: string) {
  const [state, dispatch] = useReducer(advance, noReply);
  useEffect(() => catchUp(threadId, dispatch), [threadId]);
  useEvent('resync', () => {
    dispatch({ type: 'resync' });
    catchUp(threadId, dispatch);
  });
  useEvent('thread/delta', (delta) => delta.threadId === threadId && dispatch({ type: 'batch', delta }));
  useEvent(
    'thread/message',
    (message) =>
      message.threadId === threadId && message.role === 'assistant' && dispatch({ type: 'stored' }),
  );
  useEvent('thread/turn/ended', (turn) => turn.threadId === threadId && dispatch({ type: 'stored' }));
  return replyOf(state);
}
