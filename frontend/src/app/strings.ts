import { defineStrings } from '@/i18n';

export const t = defineStrings(
  'app',
  {
    reconnecting: 'Reconnecting to Cairn…',
    noToken: 'This tab needs Cairn’s token',
    noTokenHint: 'Open the full address that “cairn serve” printed when it started. It ends in #token=…',
  },
  {
    reconnecting: '正在重新连接 Cairn…',
    noToken: '此标签页需要 Cairn 的令牌',
    noTokenHint: '请打开“cairn serve”启动时输出的完整地址，它以 #token=… 结尾。',
  },
);
