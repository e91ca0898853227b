import { query, useSaveSettings, useSettings, useUpdateSettings } from '@/api';
import { formatDateTime } from '@/i18n';
import { FormGroup, FormRow, Select, TextRow } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { t } from './strings';

const presets = [
  ['', 'off'],
  ['0 9 * * *', 'daily'],
  ['0 9 * * 1-5', 'weekdays'],
  ['0 9 * * 1', 'weekly'],
] as const;

export function ReflectionSchedule() {
  const { schedule } = useSettings().reflection;
  const update = useUpdateSettings();
  const save = useSaveSettings();
  const next = useQuery({ ...query('schedule.preview', { cron: schedule }), enabled: schedule !== '' }).data
    ?.times;
  return (
    <FormGroup title={t('reflection')}>
      <FormRow label={t('schedule')} hint={t('scheduleHint')}>
        {(control) => (
          <Select
            {...control}
            className="w-52"
            placeholder={t('custom')}
            value={schedule}
            onChange={(cron) => update({ reflection: { schedule: cron } })}
            options={presets.map(([value, name]) => ({ value, label: t(name) }))}
          />
        )}
      </FormRow>
      <TextRow
        label={t('cron')}
        hint={next && t('nextTimes', { times: next.slice(0, 2).map(formatDateTime).join(' · ') })}
        placeholder={t('off')}
        className="w-52 font-mono text-xs"
        value={schedule}
        onSave={(cron) => save({ reflection: { schedule: cron } })}
      />
    </FormGroup>
  );
}
