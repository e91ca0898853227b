import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, expectAccessible, test } from './fixtures';

test('a watched file syncs, shows a failure, takes a cron line and is removed', async ({
  page,
  open,
  cairn,
}) => {
  const path = join(cairn.workspace, 'TODO.md');
  await writeFile(path, '- [ ] One\n- [ ] Two\n');
  await open('#/settings/sources');
  await page.getByRole('button', { name: 'Add a source' }).click();
  await page.getByRole('menuitem', { name: 'Watched file' }).click();
  const dialog = page.getByRole('dialog');
  const schedule = async (name: string) => {
    await dialog.getByRole('combobox', { name: 'Sync' }).click();
    await page.getByRole('option', { name }).click();
  };
  await dialog.getByRole('textbox', { name: 'File' }).fill(path);
  await schedule('Only on request');
  await dialog.getByRole('button', { name: 'Save' }).click();
  const source = page.getByRole('group', { name: 'TODO.md' });
  await expect(source).toContainText('2 new');

  await rm(path);
  await source.getByRole('button', { name: 'Sync now' }).and(page.locator('[aria-busy=false]')).click();
  await expect(source.getByRole('alert')).toHaveText([/was not found/]);
  await expectAccessible(page);

  await writeFile(path, '- [ ] One\n- [ ] Two\n');
  await source.getByRole('button', { name: 'Edit' }).click();
  await schedule('Custom');
  const cron = dialog.getByRole('textbox', { name: 'Cron line' });
  await cron.fill('61 * * * *');
  await expect(dialog.getByRole('alert')).toBeVisible();
  await cron.fill('30 7 * * 1');
  await expect(cron).toHaveAccessibleDescription(/Next: Mon.*7:30/);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(source).toContainText('no changes');
  expect(await cairn.call('source.list', {})).toMatchObject([{ schedule: '30 7 * * 1' }]);

  await source.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('No live sources')).toBeVisible();
  expect(await cairn.call('inbox.groups', {})).toMatchObject([{ source: 'TODO.md', open: 2 }]);
});

test('GitHub is asked with its filters and a token that no keyring could take', async ({ page, open }) => {
  const asked: string[] = [];
  const github = createServer(({ url = '', headers }, response) => {
    asked.push(`${decodeURIComponent(url)} ${headers.authorization ?? ''}`);
    const issue = {
      number: 1,
      title: 'It crashes',
      state: 'open',
      html_url: `http://${headers.host ?? ''}/acme/app/issues/1`,
    };
    response.writeHead(200, { 'Content-Type': 'application/json' });
    response.end(JSON.stringify(url.includes('/issues') ? [issue] : { full_name: 'acme/app' }));
  });
  await once(github.listen(0, '127.0.0.1').unref(), 'listening');

  await open('#/settings/sources');
  await page.getByRole('button', { name: 'Add a source' }).click();
  await page.getByRole('menuitem', { name: 'GitHub issues' }).click();
  await page.getByLabel('Repository').fill('acme/app');
  await page.getByLabel('Labels').fill('bug, ui');
  await page.getByLabel('Enterprise URL').fill(`http://127.0.0.1:${(github.address() as AddressInfo).port}`);
  await page.getByLabel('Token', { exact: true }).fill('secret');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Keep it until Cairn quits' }).click();

  await expect(page.getByRole('group', { name: 'acme/app' })).toContainText('Synced');
  expect(asked).toContainEqual(expect.stringMatching(/labels=bug,ui.* Bearer secret$/));

  await page.getByRole('group', { name: 'acme/app' }).getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('button', { name: 'Save without a token' }).click();
  await expect.poll(() => asked.at(-1)).toMatch(/ $/);
  github.close().closeAllConnections();
});
