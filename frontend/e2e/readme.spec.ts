import { join } from 'node:path';
import type { BoardStatus, Fields } from '../src/api/api.gen';
import { expect, test } from './fixtures';

const folder = process.env.CAIRN_SCREENSHOTS ?? '';
test.skip(!folder, 'Set CAIRN_SCREENSHOTS to a folder to retake the README’s pictures.');
test.use({ deviceScaleFactor: 1.5 });

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

const samples = {
  en: {
    goals: ['Ship the tide-table app for Linux and Windows', 'Run a half marathon in May'],
    thread: 'Get 1.0 ready to publish',
    objective: 'Version 1.0 is ready to publish',
    ask: 'Help me get 1.0 out this week. Plan it on the board, then start with the release notes.',
    cards: ['Draft the release notes', 'Check the links in the manual', 'Build the installers'],
    criteria: ['Every change since 0.9 is listed', 'The clock-change fix is explained'],
    proofs: ['All 14 merged changes are in NOTES.md', 'See “Low tide on 29 March”'],
    answer:
      'The release notes are done, with evidence for both criteria. What is left:\n\n1. **Check the links in the manual**, which I have started.\n2. **Build the installers**. That signs with your key, so it waits for your approval.',
    tasks: [
      'Buy running shoes',
      'Renew the library card',
      'Water the seedlings',
      'Upgrade the chart library',
      'Translate the settings screen',
      'Book the village hall',
      'Fix low tide showing an hour late',
      'Sign up for the race',
    ],
    labels: ['home', 'app'],
    blocker: 'The caretaker is away until Monday',
  },
  'zh-CN': {
    goals: ['发布潮汐表应用的 Linux 和 Windows 版', '五月跑完半程马拉松'],
    thread: '准备发布 1.0',
    objective: '1.0 版可以发布',
    ask: '帮我这周把 1.0 发出去。先在看板上做好计划，再从发布说明开始。',
    cards: ['起草发布说明', '检查手册中的链接', '构建安装包'],
    criteria: ['列出 0.9 以来的所有改动', '说明夏令时问题的修复'],
    proofs: ['14 项改动都已写入 NOTES.md', '见“3 月 29 日的低潮”一节'],
    answer:
      '发布说明已完成，两条验收标准都附有证据。还剩下：\n\n1. **检查手册中的链接**：已经开始。\n2. **构建安装包**：需要用你的密钥签名，等你批准。',
    tasks: [
      '买跑鞋',
      '续办借书证',
      '给菜苗浇水',
      '升级图表库',
      '翻译设置页面',
      '预订社区礼堂',
      '修复低潮时间晚一小时的问题',
      '报名参赛',
    ],
    labels: ['家', '应用'],
    blocker: '管理员周一才回来',
  },
} as const;

for (const language of ['en', 'zh-CN'] as const) {
  test(`the README’s pictures in ${language}`, async ({ page, open, cairn, model }) => {
    const s = samples[language];
    const [home, app] = s.labels;
    await cairn.call('settings.update', { ui: { language } });
    for (const text of s.goals) await cairn.call('goal.add', { text });
    const criteria = s.criteria.map((text) => ({ text }));
    const details: [BoardStatus, Partial<Fields>][] = [
      ['todo', { due: inDays(1), priority: 3, goalId: 'g2' }],
      ['todo', { due: inDays(6), labels: [home] }],
      ['todo', { due: inDays(2), recurrence: 'every 2 days', labels: [home] }],
      ['awaiting_approval', { agent: 'orchestrator', labels: [app], goalId: 'g1', criteria }],
      ['in_progress', { priority: 2, labels: [app], goalId: 'g1' }],
      ['blocked', { blocker: s.blocker }],
      ['done', { labels: [app], goalId: 'g1', criteria: criteria.map((c) => ({ ...c, met: true })) }],
      ['done', { goalId: 'g2' }],
    ];
    await cairn.call('card.addMany', {
      cards: details.map(([status, set], i) => ({ status, set: { ...set, title: s.tasks[i] } })),
    });

    const { id: threadId } = await cairn.call('thread.create', { title: s.thread });
    await cairn.call('thread.setGoal', { threadId, objective: s.objective, tokenBudget: 30_000 });
    const proofs = s.proofs.map((evidence, i) => ({ criterion: i + 1, evidence }));
    model.reply(
      {
        calls: [
          ['todo_add', { content: s.cards[0], acceptance_criteria: s.criteria }],
          ['todo_add', { content: s.cards[1] }],
          ['todo_add', { content: s.cards[2], status: 'awaiting_approval' }],
        ],
      },
      { calls: [['todo_update_status', { id: 'c9', status: 'done', proofs }]] },
      { calls: [['todo_update_status', { id: 'c10', status: 'in_progress' }]] },
      { text: s.answer },
    );
    await open(`#/thread/${threadId}`);
    await cairn.call('thread.send', { threadId, text: s.ask });
    await expect(page.locator('main ol strong')).toHaveCount(2);
    await page.waitForTimeout(500);
    await page.screenshot({ path: join(folder, `conversation-${language}.png`) });

    await page.emulateMedia({ colorScheme: 'dark' });
    await open('#/tasks/user-tasks');
    await expect(page.getByText(s.blocker)).toBeVisible();
    await page.screenshot({ path: join(folder, `board-${language}.png`) });
  });
}
