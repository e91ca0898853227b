import { errorMessage } from '@/api';
import { Button, EmptyState } from '@/ui';
import { TriangleAlert } from 'lucide-react';
import type { FallbackProps } from 'react-error-boundary';
import { t } from './strings';

export function Crash({ error }: FallbackProps) {
  return (
    <div role="alert" className="flex h-full">
      <EmptyState
        icon={TriangleAlert}
        title={t('crashed')}
        description={t('crashedHint', { error: errorMessage(error) })}
      >
        <Button onClick={() => location.reload()}>{t('reload')}</Button>
      </EmptyState>
    </div>
  );
}
