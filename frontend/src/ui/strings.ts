import { defineStrings } from '@/i18n';

export const t = defineStrings(
  'ui',
  {
    close: 'Close',
    undo: 'Undo',
    retry: 'Try again',
    loadFailed: 'This could not be loaded',
    notifications: 'Notifications',
    image: 'Image',
    copy: 'Copy',
    browse: 'Choose a folder',
    copied: 'Copied',
    ticked: 'Done',
    unticked: 'Not done',
    notANumber: 'Enter a number, such as 2.5, 50,000 or 50k.',
  },
  {
    close: '关闭',
    undo: '撤销',
    retry: '重试',
    loadFailed: '无法加载',
    notifications: '通知',
    image: '图片',
    copy: '复制',
    browse: '选择文件夹',
    copied: '已复制',
    ticked: '已完成',
    unticked: '未完成',
    notANumber: '请输入数字，例如 2.5、50,000 或 5万。',
  },
);
