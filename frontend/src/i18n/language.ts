import { createInstance } from 'i18next';

export const languages = ['en', 'zh-CN'] as const;
export type Language = (typeof languages)[number];

/** The language of the OS or browser, as far as Cairn speaks it. */
export function systemLanguage(): Language {
  return navigator.language.toLowerCase().startsWith('zh') ? 'zh-CN' : 'en';
}

export const i18next = createInstance();
void i18next.init({
  lng: systemLanguage(),
  fallbackLng: 'en',
  resources: {},
  initAsync: false,
  keySeparator: false,
  interpolation: { escapeValue: false }, // React escapes.
});

export function currentLanguage(): Language {
  return i18next.language as Language;
}

/** Switches every later `t` call. The app remounts on a change, so components need not subscribe. */
export function setLanguage(language: Language) {
  void i18next.changeLanguage(language);
}
