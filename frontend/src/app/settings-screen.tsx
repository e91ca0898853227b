import { AutomationSettings } from '@/features/automation';
import { MemorySettings } from '@/features/memory';
import { ModelSettings } from '@/features/model';
import { GeneralSettings, SettingsLayout, type SettingsSection } from '@/features/settings';
import { t } from './strings';

/** Every section of Settings, in tab order. A section's id is the end of its route. */
export const sections: [SettingsSection, ...SettingsSection[]] = [
  { id: 'general', label: () => t('general'), Component: GeneralSettings },
  { id: 'model', label: () => t('model'), Component: ModelSettings },
  { id: 'automation', label: () => t('automation'), Component: AutomationSettings },
  { id: 'memory', label: () => t('memory'), Component: MemorySettings },
];

export function SettingsScreen() {
  return <SettingsLayout sections={sections} />;
}
