import { query, useSaveSettings, useSettings, useUpdateSettings } from '@/api';
import { Disclosure, FormGroup, FormRow, NumberRow, Select, TextRow } from '@/ui';
import { useQuery } from '@tanstack/react-query';
import { ConnectionTest } from './connection-test';
import { KeyRow } from './key-row';
import { ModelRow } from './model-row';
import { t } from './strings';

export function ModelSettings() {
  const { model } = useSettings();
  const update = useUpdateSettings();
  const save = useSaveSettings();
  return (
    <>
      {/* Keyed, so that a key or a test result never outlasts the server that it was for. */}
      <FormGroup
        title={t('connection')}
        footer={<ConnectionTest key={`${model.api} ${model.baseUrl} ${model.name}`} />}
      >
        <ProviderRow />
        <TextRow
          label={t('address')}
          placeholder="https://…/v1"
          value={model.baseUrl}
          onSave={(baseUrl) => save({ model: { baseUrl } })}
        />
        {model.baseUrl && <KeyRow key={model.baseUrl} baseUrl={model.baseUrl} />}
        <ModelRow
          label={t('model')}
          value={model.name}
          onSave={(name, contextTokens) => save({ model: { name, contextTokens } })}
        />
        <ModelRow
          label={t('cheaperModel')}
          hint={t('cheaperModelHint')}
          placeholder={t('sameModel')}
          value={model.utilityName}
          onSave={(utilityName) => save({ model: { utilityName } })}
        />
      </FormGroup>
      <FormGroup title={t('limits')}>
        <NumberRow
          label={t('contextWindow')}
          hint={t('contextWindowHint')}
          value={model.contextTokens}
          onSave={(contextTokens) => save({ model: { contextTokens } })}
        />
        <NumberRow
          label={t('outputCap')}
          hint={t('outputCapHint')}
          value={model.maxOutputTokens}
          onSave={(maxOutputTokens) => save({ model: { maxOutputTokens } })}
        />
      </FormGroup>
      <Prices />
      <Disclosure title={t('advanced')}>
        <FormGroup>
          <FormRow label={t('api')}>
            {(control) => (
              <Select
                {...control}
                className="w-72"
                value={model.api}
                onChange={(api) => update({ model: { api } })}
                options={[
                  { value: 'openai-chat', label: 'OpenAI Chat Completions' },
                  { value: 'openai-responses', label: 'OpenAI Responses' },
                  { value: 'anthropic', label: 'Anthropic Messages' },
                ]}
              />
            )}
          </FormRow>
          <FormRow label={t('capField')} hint={t('capFieldHint')}>
            {(control) => (
              <Select
                {...control}
                className="w-72"
                value={model.capField}
                onChange={(capField) => update({ model: { capField } })}
                options={[
                  { value: '', label: t('automatic') },
                  { value: 'max_tokens', label: 'max_tokens' },
                  { value: 'max_completion_tokens', label: 'max_completion_tokens' },
                ]}
              />
            )}
          </FormRow>
          <TextRow
            label={t('stallTimeout')}
            hint={t('stallTimeoutHint')}
            className="w-32 text-right"
            value={model.stallTimeout}
            onSave={(stallTimeout) => save({ model: { stallTimeout } })}
          />
        </FormGroup>
      </Disclosure>
    </>
  );
}

function ProviderRow() {
  const { model } = useSettings();
  const update = useUpdateSettings();
  const presets = useQuery(query('model.presets', {})).data ?? [];
  const current = presets.find((preset) => preset.baseUrl === model.baseUrl)?.id ?? 'custom';

  function choose(id: string) {
    const preset = presets.find((candidate) => candidate.id === id);
    if (preset) update({ model: { api: preset.api, baseUrl: preset.baseUrl, name: '', utilityName: '' } });
  }

  return (
    <FormRow label={t('provider')}>
      {(control) => (
        <Select
          {...control}
          className="w-72"
          placeholder={t('chooseProvider')}
          value={model.baseUrl ? current : undefined}
          onChange={choose}
          options={presets.map(({ id, name }) => ({
            value: id,
            label: id === 'custom' ? t('custom') : name,
          }))}
        />
      )}
    </FormRow>
  );
}

const mainPrices = ['inputPrice', 'cachedInputPrice', 'outputPrice'] as const;
const cheaperPrices = ['utilityInputPrice', 'utilityOutputPrice'] as const;

function Prices() {
  const { model } = useSettings();
  const save = useSaveSettings();
  return (
    <FormGroup title={t('prices')}>
      <TextRow
        label={t('currency')}
        hint={t('pricesHint')}
        className="w-32 text-right"
        value={model.currency}
        onSave={(code) => save({ model: { currency: code.toUpperCase() } })}
      />
      {[...mainPrices, ...(model.utilityName ? cheaperPrices : [])].map((price) => (
        <NumberRow
          key={price}
          label={t(price)}
          placeholder={t('notSet')}
          value={model[price]}
          onSave={(amount) => save({ model: { [price]: amount } })}
        />
      ))}
    </FormGroup>
  );
}
