import { isCardStatus, statusLook } from '@/ui';
import type { CallWithResult } from './rows';

/** The arguments that say the most about a call, best first. */
const telling = [
  'command',
  'url',
  'pattern',
  'path',
  'content',
  'objective',
  'text',
  'question',
  'summary',
  'query',
];

/** The card that a board tool changed. A result that failed, or was cut to fit, is not JSON. */
function changedCard(result = ''): string | undefined {
  try {
    return (JSON.parse(result) as { changed?: { title?: string } }).changed?.title;
  } catch {
    return undefined;
  }
}

/** A few words on what a tool call is about. */
export function gistOf({ call, result }: CallWithResult): string | undefined {
  const args = new Map<string, unknown>(Object.entries(call.arguments ?? {}));
  const candidates = [...telling.map((name) => args.get(name)), ...args.values()];
  const card = call.name.startsWith('todo_') ? changedCard(result?.text) : undefined;
  const subject = (card ?? candidates.find((value) => typeof value === 'string'))?.slice(0, 200);
  const status = call.name === 'todo_update_status' && args.get('status');
  return isCardStatus(status) ? `${card ?? String(args.get('id'))} → ${statusLook(status).label}` : subject;
}
