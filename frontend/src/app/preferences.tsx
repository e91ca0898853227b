import { settingsQuery, useEvent } from '@/api';
import { currentLanguage, languages, setLanguage, systemLanguage } from '@/i18n';
import { LoadError } from '@/ui';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Fragment, useLayoutEffect, type ReactNode } from 'react';

/** Loads the settings, keeps them current, and renders the app in their language and theme. */
export function Preferences({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const { data, error, refetch } = useQuery(settingsQuery);
  useEvent('settings/updated', (state) => client.setQueryData(settingsQuery.queryKey, state));

  const ui = data?.settings.ui;
  const language = languages.find((known) => known === ui?.language) ?? systemLanguage();
  // Strings are read while rendering, so the language must change before the children render.
  if (language !== currentLanguage()) setLanguage(language);
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = ui?.theme;
  }, [language, ui?.theme]);

  if (!data) return error && <LoadError error={error} onRetry={refetch} />;
  return <Fragment key={language}>{children}</Fragment>;
}
