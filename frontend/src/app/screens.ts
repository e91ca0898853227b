import { ActivityScreen, GoalHistory } from '@/features/activity';
import { ApprovalsCount, ApprovalsScreen } from '@/features/approvals';
import { StandaloneCard, TasksScreen, TodayScreen } from '@/features/board';
import { startImport } from '@/features/data';
import { GoalsScreen } from '@/features/goals';
import { InboxCount, InboxScreen } from '@/features/inbox';
import { Activity, Inbox, ListTodo, Settings, ShieldCheck, Sun, Target, type LucideIcon } from 'lucide-react';
import { createElement, type ComponentType } from 'react';
import { SettingsScreen } from './settings-screen';
import { ThreadScreen } from './thread-screen';
import { t } from './strings';

export interface Screen {
  /** The first part of its route. */
  name: string;
  Component: ComponentType;
  /** Its row in the sidebar, if it has one. */
  entry?: {
    place: 'top' | 'intelligence' | 'bottom';
    label: () => string;
    icon: LucideIcon;
    shortcut: string;
    /** Shown at the end of the row, such as a count. */
    Badge?: ComponentType;
  };
}

export const homeScreen = 'goals';

/** Every screen, in sidebar order. One entry here gives a screen its route, sidebar row and shortcut. */
export const screens: Screen[] = [
  {
    name: 'today',
    Component: TodayScreen,
    entry: { place: 'top', label: () => t('today'), icon: Sun, shortcut: 'g d' },
  },
  {
    name: 'approvals',
    Component: ApprovalsScreen,
    entry: {
      place: 'top',
      label: () => t('approvals'),
      icon: ShieldCheck,
      shortcut: 'g a',
      Badge: ApprovalsCount,
    },
  },
  {
    name: 'goals',
    Component: () => createElement(GoalsScreen, { History: GoalHistory }),
    entry: { place: 'intelligence', label: () => t('goals'), icon: Target, shortcut: 'g g' },
  },
  { name: 'thread', Component: ThreadScreen },
  {
    name: 'tasks',
    Component: TasksScreen,
    entry: { place: 'intelligence', label: () => t('tasks'), icon: ListTodo, shortcut: 'g t' },
  },
  {
    name: 'inbox',
    Component: () => createElement(InboxScreen, { onImport: startImport, OpenCard: StandaloneCard }),
    entry: {
      place: 'intelligence',
      label: () => t('inbox'),
      icon: Inbox,
      shortcut: 'g i',
      Badge: InboxCount,
    },
  },
  {
    name: 'activity',
    Component: ActivityScreen,
    entry: { place: 'intelligence', label: () => t('activity'), icon: Activity, shortcut: 'g y' },
  },
  {
    name: 'settings',
    Component: SettingsScreen,
    entry: { place: 'bottom', label: () => t('settings'), icon: Settings, shortcut: '$mod+,' },
  },
];
