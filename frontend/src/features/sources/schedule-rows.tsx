import { query } from '@/api';
import { formatDateTime } from '@/i18n';
import { FormRow, Input, Select } from '@/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { t } from './strings';

export const defaultSchedule = '*/15 * * * *';

const presets = [
  [defaultSchedule, 'quarterly'],
  ['0 * * * *', 'hourly'],
  ['0 9 * * *', 'daily'],
  ['', 'onRequest'],
  ['custom', 'custom'],
] as const;

interface ScheduleRowsProps {
  cron: string;
  onChange: (cron: string) => void;
  /** Said of any schedule but "only on request". */
  note?: string;
}

/** A usual schedule or a cron line, with the times that it means. */
export function ScheduleRows({ cron, onChange, note }: ScheduleRowsProps) {
  const [custom, setCustom] = useState(!presets.some(([value]) => value === cron));
  const scheduled = cron.trim() !== '';
  const { data, error } = useQuery({
    ...query('schedule.preview', { cron }),
    enabled: scheduled,
    placeholderData: keepPreviousData,
  });
  const times = scheduled ? (data?.times ?? []) : [];
  const next = times
    .slice(0, 2)
    .map((time, index) => (
      <p key={time}>{t(index === 0 ? 'next' : 'later', { time: formatDateTime(time) })}</p>
    ));
  function choose(value: string) {
    setCustom(value === 'custom');
    if (value !== 'custom') onChange(value);
  }
  const hint = (
    <>
      {!custom && next}
      {scheduled && note}
    </>
  );
  return (
    <>
      <FormRow label={t('schedule')} hint={hint}>
        {(control) => (
          <Select
            {...control}
            className="w-64"
            value={custom ? 'custom' : cron}
            onChange={choose}
            options={presets.map(([value, name]) => ({ value, label: t(name) }))}
          />
        )}
      </FormRow>
      {custom && (
        <FormRow label={t('cron')} hint={next} error={error}>
          {(control) => (
            <Input
              {...control}
              spellCheck={false}
              className="w-64 font-mono text-xs"
              placeholder={t('onRequest')}
              value={cron}
              onChange={(event) => onChange(event.target.value)}
            />
          )}
        </FormRow>
      )}
    </>
  );
}
