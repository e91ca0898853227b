import { formatDateTime, formatRelative } from '@/i18n';
import { useEffect, useState } from 'react';

/** The current time in milliseconds, renewed at the given interval. */
export function useNow(intervalMs: number): number {
  const [now, setNow] = useState(() => Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return now;
}

/** "5 minutes ago", kept current, with the exact time on hover. */
export function RelativeTime({ time, className }: { time: string; className?: string }) {
  const now = useNow(30_000);
  return (
    <time dateTime={time} title={formatDateTime(time)} className={className}>
      {formatRelative(time, now)}
    </time>
  );
}
