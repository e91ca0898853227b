import { create } from 'zustand';

/** A file from a browser, or the path of a file or folder on the computer that Cairn runs on. */
export type Origin = File | string;

export interface Picked {
  id: number;
  origin: Origin;
}

/** What waits to be imported. The first is the one being shown. */
export const useImportQueue = create(() => ({ choosing: false, waiting: [] as Picked[], nextId: 1 }));

/** Asks for a file to import. */
export const startImport = () => useImportQueue.setState({ choosing: true });

export const stopChoosing = () => useImportQueue.setState({ choosing: false });

export function enqueue(origins: Origin[]) {
  if (origins.length === 0) return;
  useImportQueue.setState(({ waiting, nextId }) => ({
    choosing: false,
    waiting: [...waiting, ...origins.map((origin, index) => ({ id: nextId + index, origin }))],
    nextId: nextId + origins.length,
  }));
}

export function dequeue({ id }: Picked) {
  useImportQueue.setState(({ waiting }) => ({ waiting: waiting.filter((other) => other.id !== id) }));
}
