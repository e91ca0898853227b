import { TooltipProvider } from '@/ui';
import { QueryClientProvider } from '@tanstack/react-query';
import { useState } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Connection } from './connection';
import { Crash } from './crash';
import { Preferences } from './preferences';
import { createQueryClient } from './query-client';
import { Shell } from './shell';

export function App() {
  const [client] = useState(createQueryClient);
  return (
    <ErrorBoundary FallbackComponent={Crash}>
      <QueryClientProvider client={client}>
        <TooltipProvider delayDuration={500}>
          <Connection>
            <Preferences>
              <Shell />
            </Preferences>
          </Connection>
        </TooltipProvider>
      </QueryClientProvider>
    </ErrorBoundary>
  );
}
