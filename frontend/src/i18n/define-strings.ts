import { i18next, type Language } from './language';

type Catalogue = Record<string, string>;

/** `cards_one` and `cards_other` are both reached as `cards`. */
type Key<Entry> = Entry extends `${infer Stem}_${'one' | 'other'}` ? Stem : Entry;

type Placeholder<Template> = Template extends `${string}{{${infer Name}}}${infer Rest}`
  ? Name | Placeholder<Rest>
  : never;

type Needed<En, K extends string> =
  Placeholder<En[(K | `${K}_other`) & keyof En]> | (`${K}_other` extends keyof En ? 'count' : never);

type Values<Names extends string> = [Names] extends [never] ? [] : [values: Record<Names, string | number>];

/** Chinese has no singular, so it leaves out the `_one` entries. */
type Chinese<En> = Record<Exclude<keyof En, `${string}_one`>, string>;

export interface Translator<En> {
  <K extends Key<keyof En> & string>(key: K, ...values: Values<Needed<En, K>>): string;
  catalogues: Record<Language, Catalogue>;
}

/**
 * Declares a folder's strings and returns its `t`. A wrong key, a missing translation and a missing
 * `{{placeholder}}` value are all compile errors. Call `t` while rendering, not at module level.
 */
export function defineStrings<const En extends Catalogue>(
  namespace: string,
  en: En,
  zh: Chinese<En>,
): Translator<En> {
  const catalogues = { en, 'zh-CN': zh };
  for (const [language, catalogue] of Object.entries(catalogues)) {
    i18next.addResourceBundle(language, namespace, catalogue);
  }
  const translate = (key: string, values?: Record<string, string | number>) =>
    i18next.t(key, { ns: namespace, replace: values, count: Number(values?.count ?? 0) });
  return Object.assign(translate, { catalogues });
}
