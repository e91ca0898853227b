import { query, useCommand, useEvent, useRefresh, useSettings } from '@/api';
import { translate } from '@/i18n';
import { Button, href, navigate, Notice } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { Pause } from 'lucide-react';
import { t } from './run-strings';

/** Says why assigned cards are not starting, if something holds them. */
export function QueueHold() {
  const refresh = useRefresh();
  const reload = () => refresh('dispatcher.status');
  useEvent('settings/updated', reload);
  useEvent('budget/held', reload);
  useEvent('budget/released', reload);
  const status = useQuery(query('dispatcher.status', {})).data;
  const pause = useCommand('dispatcher.pause');
  const section = useSettings().model.name ? 'automation' : 'model';
  if (!status?.paused && !status?.hold) return null;

  const action = status.paused ? (
    <Button size="sm" onClick={() => pause.mutate({ paused: false })}>
      {t('unpause')}
    </Button>
  ) : (
    <Button size="sm" onClick={() => navigate(href('settings', section))}>
      {t('settings')}
    </Button>
  );
  return (
    <Notice icon={Pause} action={action} className="mx-3 mb-3 text-soft">
      {status.hold && !status.paused ? translate(status.hold) : t('paused')}
    </Notice>
  );
}
