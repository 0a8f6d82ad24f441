export const tuiStrings = {
  'cli.help.chat': [
    'work with Cairn in this terminal (the default: cairn, cairn --continue)',
    '在此终端中与 Cairn 协作（默认命令：cairn、cairn --continue）',
  ],
  'tui.needsTerminal': [
    'This needs a terminal that can redraw its screen. In a script or a pipe, use: cairn run "your task"',
    '这需要一个能重绘屏幕的终端。在脚本或管道中请使用：cairn run "你的任务"',
  ],
  'tui.keys': [
    '/ commands · Ctrl+J new line · Esc stop · Ctrl+D leave',
    '/ 命令 · Ctrl+J 换行 · Esc 停止 · Ctrl+D 退出',
  ],
  'tui.leave': ['Leave Cairn', '退出 Cairn'],
  'tui.help': ['To leave: /exit, /quit or Ctrl+D', '退出：/exit、/quit 或 Ctrl+D'],
  'tui.firstRun': [
    'No model is set up yet. Leave with Ctrl+D and run "cairn login", or set CAIRN_API_KEY. (The command line cannot read keys that the desktop app encrypted.)',
    '尚未设置模型。请按 Ctrl+D 退出后运行“cairn login”，或设置 CAIRN_API_KEY。（命令行无法读取桌面应用加密保存的密钥。）',
  ],
  'tui.trust': ['Trust this folder? [y]es, [n]ot now: ', '信任此文件夹吗？[y] 是，[n] 暂不：'],
  'tui.hint.trust': [
    'Its settings can run programs. Cairn works here either way.',
    '它的设置可以运行程序。无论是否信任，Cairn 都能在此工作。',
  ],
  'tui.hint.deny': [
    'A letter, then Enter · "n use pnpm" says what to do instead · Esc stops',
    '输入字母后按 Enter · “n 改用 pnpm”可说明该怎么做 · Esc 停止',
  ],
  'tui.answerTooLong': [
    'An answer can have 10,000 characters. Shorten it, or clear it with Ctrl+C.',
    '回答最多 10,000 个字符。请缩短，或按 Ctrl+C 清空。',
  ],

  'tui.input.idle': ['Give Cairn a task', '给 Cairn 一个任务'],
  'tui.input.running': ['Type to queue a message · Esc stops', '输入消息可加入队列 · Esc 停止'],
  'tui.input.steer': [
    'Enter steers with the queued message · ↑ edits it · Esc stops',
    'Enter 立即用排队的消息引导 · ↑ 编辑 · Esc 停止',
  ],
  'tui.input.sendQueued': ['Enter sends the queued message · ↑ edits it', 'Enter 发送排队的消息 · ↑ 编辑'],
  'tui.input.paused': ['Enter continues the turn, or type a message', '按 Enter 继续本轮，或输入消息'],

  'tui.working': ['Working…', '处理中…'],
  'tui.noModel': ['No model', '未设置模型'],
  'tui.context': ['{percent}% of context', '上下文 {percent}%'],
  'tui.call': ['Tool call', '工具调用'],
  'tui.image': ['image', '图片'],
  'tui.more': ['… and {count} more', '……还有 {count} 项'],
  'tui.moreCharacters': ['… and {count} more {count|character|characters}', '……还有 {count} 个字符'],

  'tui.newSession': ['Your next message starts a new session.', '下一条消息将开始新的会话。'],
  'tui.resumed': ['Session: {title}', '会话：{title}'],
  'tui.earlier': [
    'Only the latest turns are shown. /export saves them all.',
    '这里只显示最近几轮。/export 可保存全部内容。',
  ],
  'tui.rewound': ['Rewound to before turn {turn}.', '已回退到第 {turn} 轮之前。'],
  'tui.exported': ['Saved as {path}', '已保存为 {path}'],
  'tui.resume': ['To go on: cairn --session {id}', '继续会话：cairn --session {id}'],
} as const;
