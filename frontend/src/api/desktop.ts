import type { Envelope, Transport } from './transport';

/** The methods that the Wails shell binds. A picker resolves to '' when it is cancelled. */
interface Desktop {
  Call: (request: string) => Promise<string>;
  OpenURL: (url: string) => Promise<void>;
  OpenGoalsFile: () => Promise<void>;
  PickFolder: () => Promise<string>;
  PickFile: () => Promise<string>;
  PickSaveFile: (defaultName: string) => Promise<string>;
}

declare global {
  interface Window {
    go?: { main: { App: Desktop } };
    runtime: { EventsOn: (name: string, handle: (data: string) => void) => () => void };
  }
}

/** The native window's abilities; undefined in a browser. */
export const desktop = window.go?.main.App;

export function desktopTransport(app: Desktop): Transport {
  return {
    send: (request) => app.Call(request),
    listen({ onEvent, onState }, signal) {
      const stopEvents = window.runtime.EventsOn('cairn', (batch) => {
        (JSON.parse(batch) as Envelope[]).forEach(onEvent);
      });
      // The tray and notifications ask for a screen by its route.
      const stopRoutes = window.runtime.EventsOn('cairn:navigate', (route) => {
        location.hash = route;
      });
      signal.addEventListener('abort', stopEvents);
      signal.addEventListener('abort', stopRoutes);
      onState('open');
    },
  };
}
