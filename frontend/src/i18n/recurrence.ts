import { currentLanguage } from './language';
import { t } from './strings';

const dayName = (fromSunday: string) =>
  new Date(2023, 0, 1 + Number(fromSunday)).toLocaleDateString(currentLanguage(), { weekday: 'short' });

/** Says a recurrence rule in words. A cron line stays as it is, unless it only lists days of the week. */
export function formatRecurrence(rule: string): string {
  if (rule === 'weekdays') return t('everyWeekday');
  const [, minute = '', hour = '', days] = /^(\d+) (\d+) \* \* ([0-7](?:,[0-7])*)$/.exec(rule) ?? [];
  if (days) {
    const list = new Intl.ListFormat(currentLanguage()).format(days.split(',').map(dayName));
    return t('onWeekdays', { days: list, time: `${hour}:${minute.padStart(2, '0')}` });
  }
  const parts = /^(?:every (\d+) )?(dai|day|week|month|year)(?:ly|s)(?: on (\d+))?$/.exec(rule);
  if (!parts) return rule;
  const [, number, stem = '', day] = parts;
  const unit = stem === 'week' || stem === 'month' || stem === 'year' ? stem : 'day';
  const every = number ? t(`every_${unit}`, { number }) : t(`each_${unit}`);
  return day && unit === 'month' ? t('onDay', { every, day }) : every;
}
