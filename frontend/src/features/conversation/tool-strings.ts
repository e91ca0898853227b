import { defineStrings } from '@/i18n';

export const t = defineStrings(
  'tools',
  {
    goals_list: 'Read long-term goals',
    goals_add: 'Add long-term goal',
    goals_edit: 'Reword long-term goal',
    goal_set: 'Set goal',
    goal_get: 'Check goal',
    goal_complete: 'Complete goal',
    goal_ask: 'Ask you',
    todo_list: 'Read board',
    todo_add: 'Add card',
    todo_edit: 'Edit card',
    todo_update_status: 'Move card',
    todo_remove: 'Remove card',
    todo_clear: 'Clear board',
    todo_replace: 'Replace board',
    memory_save: 'Remember',
    memory_search: 'Search memory',
  },
  {
    goals_list: '查看长期目标',
    goals_add: '添加长期目标',
    goals_edit: '修改长期目标',
    goal_set: '设定目标',
    goal_get: '查看目标',
    goal_complete: '完成目标',
    goal_ask: '向你提问',
    todo_list: '查看看板',
    todo_add: '添加卡片',
    todo_edit: '编辑卡片',
    todo_update_status: '移动卡片',
    todo_remove: '删除卡片',
    todo_clear: '清空看板',
    todo_replace: '替换看板',
    memory_save: '记住',
    memory_search: '搜索记忆',
  },
);

/** What a tool does, in words. Any other tool, such as one from an MCP server, goes by its name. */
export function toolLabel(name: string): string {
  return Object.hasOwn(t.catalogues.en, name) ? t(name as Parameters<typeof t>[0]) : name;
}
