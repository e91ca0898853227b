export { GeneralSettings } from './general-settings';
export { SettingsLayout, type SettingsSection } from './settings-layout';
