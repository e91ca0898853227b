import { query, useEvent, useRefresh, type Result } from '@/api';
import { useQuery } from '@tanstack/react-query';

export type Reflection = Result<'reflection.status'>;
export type ReflectionChange = Reflection['recent'][number];

export function useReflection() {
  const refresh = useRefresh();
  useEvent('reflection/updated', () => refresh('reflection.status'));
  useEvent('settings/updated', () => refresh('reflection.status'));
  return useQuery(query('reflection.status', {})).data;
}
