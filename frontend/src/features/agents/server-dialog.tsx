import { errorCode, useCommand, type MCPServer } from '@/api';
import { Button, Segmented } from '@/ui';
import { useState } from 'react';
import { Field, FormDialog } from './form-parts';
import { fromLines, pairsFromLines, pairsToLines, toLines } from './lines';
import { t } from './strings';

interface ServerDialogProps {
  /** One with no name is new. */
  server: MCPServer;
  takenNames: string[];
  onClose: () => void;
}

export function ServerDialog({ server, takenNames, onClose }: ServerDialogProps) {
  const [transport, setTransport] = useState<'stdio' | 'http'>(server.url ? 'http' : 'stdio');
  const [form, setForm] = useState({
    name: server.name,
    program: server.command ?? '',
    args: toLines(server.args),
    env: pairsToLines(server.env, '='),
    url: server.url ?? '',
    headers: pairsToLines(server.headers, ': '),
    secret: '',
  });
  const field = (name: keyof typeof form) => ({
    label: t(name),
    value: form[name],
    onChange: (value: string) => setForm({ ...form, [name]: value }),
  });
  const saving = useCommand('mcpServer.save', { meta: { inline: true }, onSuccess: onClose });
  const { name, program, args, env, url, headers, secret } = form;
  const launch =
    transport === 'stdio'
      ? { command: program, args: fromLines(args), env: pairsFromLines(env) }
      : { url, headers: pairsFromLines(headers) };
  const save = (inMemory: boolean) =>
    saving.mutate({ name, secret, inMemory, disabled: server.disabled, ...launch });
  const noKeyring = secret !== '' && errorCode(saving.error) === 'unavailable';
  const replaces = !server.name && takenNames.includes(name.trim());

  return (
    <FormDialog
      title={server.name || t('newServer')}
      saving={saving}
      onSave={() => save(false)}
      onClose={onClose}
      alternative={noKeyring && <Button onClick={() => save(true)}>{t('keepUntilQuit')}</Button>}
    >
      <Field
        {...field('name')}
        disabled={server.name !== ''}
        hint={t(replaces ? 'replaces' : 'serverNameHint')}
      />
      <Segmented
        label={t('transport')}
        value={transport}
        onChange={setTransport}
        options={[
          { value: 'stdio', label: t('stdio') },
          { value: 'http', label: t('http') },
        ]}
      />
      {transport === 'stdio' ? (
        <>
          <Field {...field('program')} />
          <Field {...field('args')} kind="lines" hint={t('oneALine')} />
          <Field {...field('env')} kind="lines" hint={t('envHint')} />
        </>
      ) : (
        <>
          <Field {...field('url')} />
          <Field {...field('headers')} kind="lines" hint={t('headersHint')} />
        </>
      )}
      <Field {...field('secret')} kind="password" hint={t('secretHint')} />
    </FormDialog>
  );
}
