import { setLanguage } from '@/i18n';
import { afterEach, expect, test, vi } from 'vitest';
import { addDays, formatDue, formatRecurrence } from './due';

afterEach(() => {
  setLanguage('en');
  vi.unstubAllEnvs();
});

test.each(['Europe/Berlin', 'Pacific/Kiritimati', 'America/Santiago'])(
  'days are whole days in %s',
  (zone) => {
    vi.stubEnv('TZ', zone);
    expect(addDays('2026-10-20', 7)).toBe('2026-10-27');
    expect(addDays('2026-09-05', 1)).toBe('2026-09-06');
    expect(formatDue('2027-01-01', '2026-12-31')).toBe('Tomorrow');
  },
);

test.each([
  ['daily', 'Daily', '每天'],
  ['weekdays', 'Every weekday', '每个工作日'],
  ['every 3 days', 'Every 3 days', '每 3 天'],
  ['monthly on 31', 'Monthly on day 31', '每月 31 日'],
  ['yearly on 29', 'Yearly', '每年'],
  ['0 9 * * 1', '0 9 * * 1', '0 9 * * 1'],
])('the rule %s is said in words', (rule, english, chinese) => {
  expect(formatRecurrence(rule)).toBe(english);
  setLanguage('zh-CN');
  expect(formatRecurrence(rule)).toBe(chinese);
});
