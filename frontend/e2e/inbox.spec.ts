import type { Page } from '@playwright/test';
import { field, panel } from './board-page';
import type { CairnServer } from './cairn-server';
import { expect, expectAccessible, test } from './fixtures';

function importList(cairn: CairnServer, name: string, titles: string[], tick = ' ') {
  const content = Buffer.from(titles.map((title) => `- [${tick}] ${title}\n`).join('')).toString('base64');
  return cairn.call('import.run', { name, content });
}

const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });

async function titlesOn(cairn: CairnServer, boardId: string) {
  return (await cairn.call('card.list', { boardId })).cards.map(({ title }) => title);
}

test('the keyboard promotes, assigns and dismisses tasks, and Undo brings them back', async ({
  page,
  open,
  cairn,
}) => {
  await importList(cairn, 'home.md', ['Fix the gate', 'Paint the shed', 'Clear the gutter']);
  await importList(cairn, 'work.md', ['Write the report', 'Book the room']);
  const thread = await cairn.call('thread.create', { title: 'Offsite' });
  await open('#/inbox');
  await expect(page.getByRole('rowheader')).toHaveText([/home\.md\s*3/, /work\.md\s*2/]);
  await expect(page.getByRole('link', { name: 'Inbox' })).toContainText('5');
  const list = page.getByRole('grid');
  await expect(list).toBeFocused();
  await expectAccessible(page);

  await page.keyboard.press('p');
  await expect(row(page, 'Fix the gate')).toBeHidden();
  await expect.poll(() => titlesOn(cairn, 'user-tasks')).toEqual(['Fix the gate']);

  await page.keyboard.press('Shift+ArrowDown');
  await expect(page.getByText('2 selected')).toBeVisible();
  await page.keyboard.press('e');
  await page.getByText('Dismissed 2 tasks').hover(); // A toast stays for as long as the pointer is on it.
  await expect(page.getByRole('rowheader')).toHaveText([/work\.md/]);
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByRole('rowheader')).toHaveText([/home\.md\s*2/, /work\.md\s*2/]);

  await page.keyboard.press('m');
  await expect(page.getByRole('option', { name: 'Offsite' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('option', { name: 'orchestrator' }).click();
  await expect(page.getByText('It awaits your approval')).toBeVisible();
  expect((await cairn.call('card.list', { boardId: 'user-tasks' })).cards).toMatchObject([
    { title: 'Fix the gate' },
    { title: 'Write the report', status: 'awaiting_approval', agent: 'orchestrator' },
  ]);

  await expect(list).toBeFocused();
  await page.keyboard.press('m');
  await page.getByRole('combobox').fill('offs');
  await expect(page.getByRole('option', { selected: true })).toHaveText('Offsite');
  await page.keyboard.press('Enter');
  await expect.poll(() => titlesOn(cairn, thread.id)).toEqual(['Book the room']);

  await row(page, 'Paint the shed').getByText('Paint the shed').click();
  await expect(page).toHaveURL(/#\/inbox\?card=\d+$/);
});

test('a card opens over the Inbox, which keeps its cursor and selection', async ({ page, open, cairn }) => {
  await importList(cairn, 'home.md', ['Fix the gate', 'Paint the shed']);
  await open('#/inbox');
  const list = page.getByRole('grid');
  await list.press('x');
  await list.press('ArrowDown');
  await list.press('Enter');
  await expect(field(page, 'Title')).toHaveValue('Paint the shed');
  const key = (await cairn.call('inbox.list', {})).cards[1]?.key;
  await cairn.call('card.edit', { key, set: { title: 'Paint the barn' } });
  await expect(field(page, 'Title')).toHaveValue('Paint the barn');

  await page.keyboard.press('Escape');
  await expect(panel(page)).toBeHidden();
  await expect(list).toBeFocused();
  await expect(list).toHaveAttribute('aria-activedescendant', `inbox-${key}`);
  await expect(page.getByRole('row', { selected: true })).toContainText('Fix the gate');
});

test('a long source is paged, and "all" reaches the matches that are not loaded', async ({
  page,
  open,
  cairn,
}) => {
  const titles = Array.from({ length: 400 }, (_, n) => `${n % 4 === 0 ? 'Keep' : 'Noise'} ${n}`);
  await importList(cairn, 'backlog.md', titles);
  await open('#/inbox');
  const list = page.getByRole('grid');
  await expect(list).toHaveAttribute('aria-rowcount', '52');
  await list.press('End');
  await list.press('Enter');
  await expect(list).toHaveAttribute('aria-rowcount', '252');

  await page.getByRole('textbox', { name: 'Search the inbox' }).fill('noise');
  await expect(page.getByRole('rowheader')).toHaveText(/250\+/);
  await list.press('ControlOrMeta+a');
  await expect(page.getByText('All matches selected')).toBeVisible();
  await page.getByRole('group', { name: 'Selection' }).getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByText('Dismissed 300 tasks')).toBeVisible();
  await page.getByRole('button', { name: 'Clear the search' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(/backlog\.md\s*100/);
});

test('long sources are selected together, less a card that is unticked', async ({ page, open, cairn }) => {
  for (const name of ['a', 'b', 'c'])
    await importList(
      cairn,
      `${name}.md`,
      Array.from({ length: 60 }, (_, n) => `${name} ${n}`),
    );
  await open('#/inbox');
  const list = page.getByRole('grid');
  // Leaves out the first card of a, then folds a and ticks b.
  for (const key of ['Home', 'x', 'ArrowDown', 'x', 'Home', 'Enter', 'ArrowDown', 'x']) await list.press(key);
  await page.getByRole('group', { name: 'Selection' }).getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByText('Dismissed 119 tasks')).toBeVisible();
  await expect(page.getByRole('rowheader')).toHaveText([/a\.md\s*1$/, /c\.md\s*60/]);
});

test('a task closed at its source leaves the open ones, or is marked if the person has moved it', async ({
  page,
  open,
  cairn,
}) => {
  await importList(cairn, 'home.md', ['Fix the gate', 'Paint the shed']);
  const [gate] = (await cairn.call('inbox.list', {})).cards;
  await cairn.call('card.move', { key: gate?.key, status: 'in_progress' });
  await open('#/inbox');
  await expect(row(page, 'Paint the shed')).toBeVisible();
  await importList(cairn, 'home.md', ['Fix the gate', 'Paint the shed'], 'x');

  await expect(page.getByRole('gridcell')).toHaveText([/Fix the gate.*Closed at source/]);
  await page.getByRole('radio', { name: 'Closed' }).click();
  await expect(page.getByRole('gridcell')).toHaveText([/Paint the shed/]);
});

test('the model drafts a plan and suggests a goal, which is linked only on request', async ({
  page,
  open,
  cairn,
  model,
}) => {
  const goal = await cairn.call('goal.add', { text: 'Launch the site' });
  await importList(cairn, 'site.md', ['Write the copy']);
  const draft = {
    objective: 'Clear copy for each page',
    plan: ['List the pages'],
    criteria: ['No typos'],
    goalId: goal.id,
  };
  model.reply({ text: JSON.stringify(draft) });
  await open('#/inbox');
  await row(page, 'Write the copy').getByRole('button', { name: 'Draft a plan' }).click();

  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('listitem')).toHaveText([draft.objective, 'List the pages', 'No typos']);
  await expect(dialog).toContainText('Suggested goal: Launch the site');
  await expectAccessible(page);
  const goalId = async () => (await cairn.call('inbox.list', {})).cards[0]?.goalId;
  expect(await goalId()).toBe('');
  await dialog.getByRole('button', { name: 'Link' }).click();
  await expect.poll(goalId).toBe(goal.id);
  expect(model.requests).toHaveLength(1);

  await dialog.getByRole('button', { name: 'Open the card' }).click();
  await expect(field(page, 'Title')).toHaveValue('Write the copy');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('grid')).toBeFocused();
});
