import { query, useEvent, useRefresh } from '@/api';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';

/** Today's unattended spend, and what holds that work, if anything. */
export function useUnattended() {
  const { data } = useQuery(query('budget.status', {}));
  const refresh = useRefresh();
  const reload = () => refresh('budget.status');
  useEvent('budget/held', reload);
  useEvent('budget/released', reload);
  useEvent('budget/charged', reload);
  useEvent('settings/updated', reload);

  // A daily ceiling lifts at midnight without an event.
  const until = data?.hold?.until;
  const onLifted = useEffectEvent(reload);
  useEffect(() => {
    if (!until) return;
    const timer = setTimeout(() => onLifted(), Date.parse(until) - Date.now() + 1000);
    return () => clearTimeout(timer);
  }, [until]);
  return data;
}
