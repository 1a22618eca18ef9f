import './styles/tokens.css';
import './styles/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/query.ts';
import { App } from './app/App.tsx';
import { CrashBoundary } from './app/CrashBoundary.tsx';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <CrashBoundary of="The dashboard">
        <App />
      </CrashBoundary>
    </QueryClientProvider>
  </StrictMode>,
);
