import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CairnServer } from './cairn-server';
import { ScriptedModel } from './scripted-model';

interface Fixtures {
  cairn: CairnServer;
  /** Asking for it also connects Cairn to it. */
  model: ScriptedModel;
  /** Shows a route, such as `#/goals`, in a page that holds the token. */
  open: (route: string, inPage?: Page) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async cairn({}, use) {
    const cairn = new CairnServer(await mkdtemp(join(tmpdir(), 'cairn-e2e-')));
    await cairn.start();
    await use(cairn);
    await cairn.stop('SIGKILL');
    await rm(cairn.workspace, { recursive: true, maxRetries: 3 });
  },

  async model({ cairn }, use) {
    const model = new ScriptedModel();
    await model.start();
    await cairn.call('settings.update', { model: { baseUrl: model.url, name: 'scripted' } });
    await use(model);
    model.stop();
  },

  async open({ cairn, context, page }, use) {
    const crashes: Error[] = [];
    context.on('weberror', (crash) => crashes.push(crash.error()));
    await context.addInitScript((token) => {
      if (location.protocol === 'http:') localStorage.setItem('cairn.token', token);
    }, cairn.token);
    await use(async (route, inPage = page) => {
      await inPage.goto(`${cairn.url}/${route}`);
      await expect(inPage.locator('main')).toBeVisible();
    });
    expect(crashes).toEqual([]);
  },
});

export { expect };

export async function expectAccessible(page: Page) {
  // Legacy mode runs in the page itself, which saves opening another for each check.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .withTags(['wcag2a', 'wcag2aa', 'wcag21aa'])
    .analyze();
  expect(
    violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ''}`),
    ),
  ).toEqual([]);
}

/** Types 测试 through an input method, with the confirming Enter as Chromium and then as WebKit sends it. */
export async function composeChinese(field: Locator) {
  await field.focus();
  const browser = await field.page().context().newCDPSession(field.page());
  const enter = { type: 'rawKeyDown', key: 'Enter', code: 'Enter' } as const;
  await browser.send('Input.imeSetComposition', { text: 'ceshi', selectionStart: 5, selectionEnd: 5 });
  await browser.send('Input.dispatchKeyEvent', { ...enter, windowsVirtualKeyCode: 13 });
  await browser.send('Input.insertText', { text: '测试' });
  await browser.send('Input.dispatchKeyEvent', { ...enter, windowsVirtualKeyCode: 229 });
}
