import { query } from '@/api';
import { CopyButton, Dialog, FieldError, Segmented } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { t } from './strings';

/** Shows how to connect each common coding agent to this workspace. */
export function McpDialog({ onClose }: { onClose: () => void }) {
  const { data: setups = [], error } = useQuery(query('mcp.setup', {}));
  const [chosen, setChosen] = useState<string>();
  const setup = setups.find(({ client }) => client === chosen) ?? setups[0];
  return (
    <Dialog title={t('useCodingAgent')} onClose={onClose} className="max-w-xl">
      <p className="text-soft">{t('mcpInstructions')}</p>
      <FieldError error={error} />
      {setup && (
        <>
          <Segmented
            label={t('codingAgent')}
            className="mt-4 flex-wrap"
            value={setup.client}
            onChange={setChosen}
            options={setups.map(({ client }) => ({ value: client, label: client }))}
          />
          <div className="mt-3 mb-1 flex items-center justify-between text-xs text-muted">
            {setup.file ? t('addToFile', { file: setup.file }) : t('runInTerminal')}
            <CopyButton text={setup.snippet} />
          </div>
          <pre className="rounded-lg border bg-sunken p-3 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap">
            {setup.snippet}
          </pre>
        </>
      )}
    </Dialog>
  );
}
