import { defineStrings } from './define-strings';

export const t = defineStrings(
  'i18n',
  {
    justNow: 'just now',
    everyWeekday: 'Every weekday',
    each_day: 'Daily',
    each_week: 'Weekly',
    each_month: 'Monthly',
    each_year: 'Yearly',
    every_day: 'Every {{number}} days',
    every_week: 'Every {{number}} weeks',
    every_month: 'Every {{number}} months',
    every_year: 'Every {{number}} years',
    onWeekdays: 'Every {{days}} at {{time}}',
    onDay: '{{every}} on day {{day}}',
  },
  {
    justNow: '刚刚',
    everyWeekday: '每个工作日',
    each_day: '每天',
    each_week: '每周',
    each_month: '每月',
    each_year: '每年',
    every_day: '每 {{number}} 天',
    every_week: '每 {{number}} 周',
    every_month: '每 {{number}} 个月',
    every_year: '每 {{number}} 年',
    onWeekdays: '每{{days}} {{time}}',
    onDay: '{{every}} {{day}} 日',
  },
);
