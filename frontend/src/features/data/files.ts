import { desktop, type Exported, type ExportTarget, type ImportRequest } from '@/api';
import type { Origin } from './import-queue';
import { t } from './strings';

/** In base64 and with the other parameters, this stays within the server's 8 MiB for a request. */
const largestUpload = 6 * 1024 * 1024 - 4096;

export function nameOf(origin: Origin): string {
  return typeof origin === 'string' ? (origin.split(/[/\\]/).findLast(Boolean) ?? origin) : origin.name;
}

/** The part of a request that says what to import. */
export async function describe(origin: Origin): Promise<ImportRequest> {
  if (typeof origin === 'string') return { path: origin };
  if (origin.size > largestUpload) throw new Error(t('tooLarge'));
  const address = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(t('unreadable')));
    reader.readAsDataURL(origin);
  });
  return { name: origin.name, content: address.split(';base64,')[1] ?? '' };
}

/** Saves an export where the person says, or in a browser as a download. Undefined if they cancel. */
export async function save(name: string, write: (target: ExportTarget) => Promise<Exported>) {
  if (desktop) {
    const path = await desktop.PickSaveFile(name);
    // The native dialog has already asked about replacing a file.
    return path ? (await write({ path, overwrite: true })).path : undefined;
  }
  const text = atob((await write({})).content ?? '');
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  link.click();
  URL.revokeObjectURL(link.href);
  return name;
}
