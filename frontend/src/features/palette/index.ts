export { SearchButton } from './search-button';
export type { PaletteItem } from './use-results';
