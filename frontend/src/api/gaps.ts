import type { Listener } from './transport';

/** Wraps a listener so that `onGap` is called after a skipped sequence number or a lost connection. */
export function watchForGaps(listener: Listener, onGap: () => void): Listener {
  let lastSeq = 0;
  let lost = false;
  return {
    onEvent(event) {
      if (event.name === 'resync') {
        lastSeq = 0;
        onGap();
        return;
      }
      if (lastSeq > 0 && event.seq !== lastSeq + 1) onGap();
      lastSeq = event.seq;
      listener.onEvent(event);
    },
    onState(state) {
      if (state === 'open' && lost) onGap();
      lost = state !== 'open';
      lastSeq = 0;
      listener.onState(state);
    },
  };
}
