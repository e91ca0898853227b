import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { adoptToken } from './api';
import { Connection } from './app/connection';
import { createQueryClient } from './app/query-client';
import { Toaster, TooltipProvider } from './ui';
import './ui/styles.css';

adoptToken();
// Pasting the address with its token into an open tab changes only the hash.
addEventListener('hashchange', () => adoptToken() && location.reload());

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={createQueryClient()}>
      <TooltipProvider delayDuration={500}>
        <Connection>
          <Toaster />
        </Connection>
      </TooltipProvider>
    </QueryClientProvider>
  </StrictMode>,
);
