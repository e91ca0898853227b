export { AutomationSettings } from './automation-settings';
export { HoldBanner } from './hold-banner';
