import { t } from './strings';

/** Says a recurrence rule in words. A cron line stays as it is. */
export function formatRecurrence(rule: string): string {
  if (rule === 'weekdays') return t('everyWeekday');
  const parts = /^(?:every (\d+) )?(dai|day|week|month|year)(?:ly|s)(?: on (\d+))?$/.exec(rule);
  if (!parts) return rule;
  const [, number, stem = '', day] = parts;
  const unit = stem === 'week' || stem === 'month' || stem === 'year' ? stem : 'day';
  const every = number ? t(`every_${unit}`, { number }) : t(`each_${unit}`);
  return day && unit === 'month' ? t('onDay', { every, day }) : every;
}
