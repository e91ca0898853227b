import { expect, expectAccessible, test } from './fixtures';

// The other specs check screens with content, in English and the light theme.
test.use({ viewport: { width: 900, height: 600 }, colorScheme: 'dark' });

test('every screen of a first run is accessible and fits the smallest window, in Chinese and dark', async ({
  page,
  open,
  cairn,
}) => {
  test.slow();
  await cairn.call('settings.update', { ui: { language: 'zh-CN' } });
  await open('#/settings');
  await expect(page.getByRole('heading', { name: '设置' })).toBeVisible();
  // Settings links to each of its sections, and the sidebar to every other screen.
  const routes = await page
    .locator('a[href^="#/"]')
    .evaluateAll((links) => links.map((link) => link.getAttribute('href') ?? ''));
  expect(routes).toEqual(expect.arrayContaining(['#/today', '#/settings/memory']));

  for (const route of new Set(routes)) {
    await test.step(route, async () => {
      await open(route);
      await expect(page.locator(`a[href="${route}"][aria-current]`).first()).toBeVisible();
      await expect(page.locator('main h1')).toBeVisible();
      await expectAccessible(page);
      const overflow = await page
        .locator('main, main > *')
        .evaluateAll((parts) => Math.max(...parts.map((part) => part.scrollWidth - part.clientWidth)));
      expect(overflow).toBe(0);
    });
  }
});
