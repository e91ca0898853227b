// Data in and out: importing by dialog or drop, exports, and backups.
export { DataSettings } from './data-settings';
export { ImportHost } from './import-host';
export { startImport } from './import-queue';
export { DamageBanner } from './backups';
