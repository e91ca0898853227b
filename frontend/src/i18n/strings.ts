import { defineStrings } from './define-strings';

export const t = defineStrings(
  'i18n',
  {
    justNow: 'just now',
  },
  {
    justNow: '刚刚',
  },
);
