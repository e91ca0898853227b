import { errorMessage, useCommand, useHasModel, useSettings, useUpdateSettings, type Checkup } from '@/api';
import { formatNumber, translate } from '@/i18n';
import { Button, Notice } from '@/ui';
import { PlugZap } from 'lucide-react';
import { t } from './strings';

export function ConnectionTest() {
  const hasModel = useHasModel();
  const test = useCommand('model.test', { meta: { inline: true } });
  return (
    <>
      <div className="flex items-center gap-3">
        <Button icon={PlugZap} busy={test.isPending} disabled={!hasModel} onClick={() => test.mutate({})}>
          {t('testConnection')}
        </Button>
        <p className="text-xs text-muted">{t(test.isPending ? 'testing' : 'testHint')}</p>
        {test.isPending && (
          <Button variant="ghost" size="sm" onClick={test.reset}>
            {t('cancel')}
          </Button>
        )}
      </div>
      {test.error && <Notice tone="danger">{errorMessage(test.error)}</Notice>}
      {test.data && <Findings checkup={test.data} />}
    </>
  );
}

function Findings({ checkup: { toolCalling, contextTokens, warnings } }: { checkup: Checkup }) {
  const { model } = useSettings();
  const update = useUpdateSettings();
  const tokens = formatNumber(contextTokens);
  const differs = contextTokens > 0 && contextTokens !== model.contextTokens;
  return (
    <Notice
      tone={warnings.length > 0 ? 'warning' : 'success'}
      action={
        differs && (
          <Button size="sm" onClick={() => update({ model: { contextTokens } })}>
            {t('useWindow', { tokens })}
          </Button>
        )
      }
    >
      <p>
        {t(toolCalling ? 'connectedWithTools' : 'connected')}{' '}
        {contextTokens > 0 ? t('windowIs', { tokens }) : t('windowUnknown')}
      </p>
      {warnings.map((warning) => (
        <p key={warning.message} className="mt-1 text-soft">
          {translate(warning)}
        </p>
      ))}
    </Notice>
  );
}
