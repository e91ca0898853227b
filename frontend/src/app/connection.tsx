import { useConnection } from '@/api';
import { EmptyState, Spinner } from '@/ui';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from './strings';

/** Renders the app once events flow, so that no change can fall between a first fetch and the stream. */
export function Connection({ children }: { children: ReactNode }) {
  const state = useConnection();
  if (state === 'connecting') return null;
  if (state === 'unauthorized') {
    return (
      <main className="flex h-full">
        <EmptyState icon={KeyRound} title={t('noToken')} description={t('noTokenHint')} />
      </main>
    );
  }
  return (
    <>
      {children}
      {state === 'reconnecting' && (
        <div
          role="status"
          className="fixed top-4 left-1/2 z-50 flex -translate-x-1/2 animate-appear items-center gap-2 rounded-full bg-raised px-3 py-1.5 shadow-float"
        >
          <Spinner className="size-3.5 text-warning" />
          {t('reconnecting')}
        </div>
      )}
    </>
  );
}
