// Settings → Sources: the repositories and files that keep the inbox current.
export { SourceSettings } from './source-settings';
