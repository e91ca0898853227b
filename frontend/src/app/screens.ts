import { GoalsScreen } from '@/features/goals';
import { Settings, Target, type LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { SettingsScreen } from './settings-screen';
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
    name: 'goals',
    Component: GoalsScreen,
    entry: { place: 'intelligence', label: () => t('goals'), icon: Target, shortcut: 'g g' },
  },
  {
    name: 'settings',
    Component: SettingsScreen,
    entry: { place: 'bottom', label: () => t('settings'), icon: Settings, shortcut: '$mod+,' },
  },
];
