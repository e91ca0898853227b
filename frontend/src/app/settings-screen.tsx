import { GeneralSettings, SettingsLayout, type SettingsSection } from '@/features/settings';
import { t } from './strings';

/** Every section of Settings, in tab order. A section's id is the end of its route. */
const sections: [SettingsSection, ...SettingsSection[]] = [
  { id: 'general', label: () => t('general'), Component: GeneralSettings },
];

export function SettingsScreen() {
  return <SettingsLayout sections={sections} />;
}
