import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { binary } from './cairn-server';
import { expect, test } from './fixtures';

/** The official TypeScript client, which shares no code with the server. */
async function connect(workspace: string, name: string) {
  const client = new Client({ name, version: '1' });
  await client.connect(
    new StdioClientTransport({ command: binary, args: ['mcp', '--workspace', workspace] }),
  );
  const call = async (tool: string, args: Record<string, unknown> = {}) => {
    const { content, isError } = await client.callTool({ name: tool, arguments: args });
    return `${isError ? 'refused: ' : ''}${(content as [{ text: string }])[0].text}`;
  };
  return { client, call };
}

test('an outside agent takes a card from claim to done, and cannot approve one', async ({
  cairn,
  open,
  page,
}) => {
  await cairn.call('card.add', {
    status: 'ready',
    set: { title: 'Oil the gate', criteria: [{ text: 'It is quiet' }] },
  });
  await cairn.call('card.add', { status: 'awaiting_approval', set: { title: 'Sell the house' } });
  await open('#/tasks/user-tasks?card=1');
  const first = await connect(cairn.workspace, 'first');
  const second = await connect(cairn.workspace, 'second');

  const tools = (await first.client.listTools()).tools.map((tool) => tool.name);
  expect(tools).toEqual(expect.arrayContaining(['goals_list', 'goal_set', 'memory_search']));
  expect(tools).not.toContain('todo_remove');

  const claims = await Promise.all([first.call('todo_claim_next'), second.call('todo_claim_next')]);
  expect(claims.filter((claim) => claim.includes('Oil the gate'))).toHaveLength(1);
  const holder = claims[0].includes('Oil the gate') ? first : second;

  const move = (id: string, status: string, more = {}) =>
    holder.call('todo_update_status', { id, status, ...more });
  expect(await move('c2', 'ready')).toMatch(/^refused: Only the person can approve/);
  expect(await move('c1', 'done')).toMatch(/^refused: .*It is quiet/);
  expect(await move('c1', 'done', { proofs: [{ criterion: 1, evidence: 'No squeak' }] })).toContain(
    '[x] Oil the gate',
  );
  await expect(page.getByText('No squeak').first()).toBeVisible();

  await cairn.stop();
  expect(await holder.call('goal_set', { objective: 'Tidy the garden' })).toContain('Tidy the garden');
  expect(await holder.call('goal_get')).toContain('Tidy the garden');
  const board = await holder.client.readResource({ uri: 'cairn://boards/user-tasks' });
  expect(JSON.stringify(board.contents)).toContain('[?] Sell the house');
  await Promise.all([first.client.close(), second.client.close()]);
});

test('deleting a server says when Undo will not bring back its secret', async ({ page, open, cairn }) => {
  await cairn.call('mcpServer.save', {
    name: 'notes',
    command: 'notes-mcp',
    env: { API_KEY: '{secret}' },
    disabled: true,
  });
  await open('#/settings/mcp');
  await page.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Deleted notes. If you undo this, enter its secret again.')).toBeVisible();
});
