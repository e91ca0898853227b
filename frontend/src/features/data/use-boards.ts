import { query } from '@/api';
import type { Option } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { t } from './strings';

export const inbox = 'task-sources';
export const myTasks = 'user-tasks';

/** The two reserved boards, and each conversation's that has cards. */
export function useBoards(): Option<string>[] {
  const boards = useQuery(query('board.list', {})).data ?? [];
  return [
    { value: inbox, label: t('inbox') },
    { value: myTasks, label: t('myTasks') },
    ...boards
      .filter(({ id }) => id !== inbox && id !== myTasks)
      .map(({ id, title }) => ({ value: id, label: title || t('untitled') })),
  ];
}
