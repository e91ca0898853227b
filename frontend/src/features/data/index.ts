// Data in and out: importing by dialog or drop, and Settings → Data.
export { DataSettings } from './data-settings';
export { ImportHost } from './import-host';
export { startImport } from './import-queue';
