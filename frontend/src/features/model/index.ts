export { ConnectModel } from './connect-model';
export { ModelSettings } from './model-settings';
