import { currentLanguage } from './language';

/** A sentence from the backend: its English form, and the parts needed to say it in another language. */
export interface BackendText {
  message: string;
  format?: string;
  args?: readonly unknown[] | null;
}

const files = import.meta.glob<Record<string, string>>('../../../backend/i18n/zh-CN/*.json', {
  eager: true,
  import: 'default',
});
const chinese = new Map(Object.values(files).flatMap((file) => Object.entries(file)));

function isText(value: unknown): value is BackendText {
  return typeof value === 'object' && value !== null && 'message' in value;
}

/** Says a backend sentence in the current language, from the backend's own catalogues. */
export function translate(text: BackendText): string {
  if (currentLanguage() === 'en' || !text.format) return text.message;
  return (chinese.get(text.format) ?? text.format).replace(/\{(\d+)\}/g, (placeholder, index: string) => {
    const arg = text.args?.[Number(index)] ?? placeholder;
    if (isText(arg)) return translate(arg);
    return typeof arg === 'string' ? arg : JSON.stringify(arg);
  });
}
