export const terminalPaneStrings = {
  'terminal.title': ['Terminal', '终端'],
  'terminal.toggle': ['Go to the terminal, or back', '转到终端或返回'],
  'terminal.input': ['Terminal. Ctrl+` goes back to the message box.', '终端。按 Ctrl+` 返回输入框。'],
  'terminal.leave': ['Ctrl+` leaves', 'Ctrl+` 离开'],
  'terminal.new': ['New shell', '新建 Shell'],
  'terminal.confirmNew': [
    'A program is running here, and a new shell ends it.',
    '这里有程序正在运行，新建 Shell 会结束它。',
  ],
  'terminal.endIt': ['End it', '结束它'],
  'terminal.again': ['Start a new shell', '启动新的 Shell'],
  'terminal.ended': ['The shell has ended.', 'Shell 已结束。'],
  'terminal.quote': ['Quote the selection', '引用所选内容'],
  'terminal.quoteScreen': ['Quote the screen', '引用当前屏幕'],
  'terminal.keys': ['Terminal keys', '终端按键'],
  'terminal.youRan': ['You ran', '你运行了'],
  'terminal.show': ['Show in the terminal', '在终端中显示'],
  'terminal.interrupt': ['Interrupt', '中断'],
  'terminal.run': ['Run in the terminal', '在终端中运行'],
  'terminal.hint': [
    'Runs in your terminal, outside the sandbox. Cairn will see the output.',
    '将在你的终端中运行，不受沙箱限制。Cairn 会看到输出。',
  ],
  'terminal.busyWith': [
    'The terminal is still running {name}, so your command was not run. Stop that in the Terminal tab, or wait for it.',
    '终端仍在运行 {name}，因此没有运行你的命令。请在“终端”标签页中停止它，或等它结束。',
  ],
  'terminal.busy': [
    'The terminal is not at its prompt, so your command was not run. Finish what is in the Terminal tab, or start a new shell there.',
    '终端当前不在提示符处，因此没有运行你的命令。请在“终端”标签页中完成当前操作，或在那里新建 Shell。',
  ],
  'terminal.otherShell': [
    'A !command needs bash, zsh, fish or PowerShell, and your shell is {name}. Type the command in the Terminal tab.',
    '!命令需要 bash、zsh、fish 或 PowerShell，而你的 Shell 是 {name}。请在“终端”标签页中输入该命令。',
  ],
  'terminal.cannotStart': [
    'A terminal with {program} could not be started. If trying again does not help, install Cairn again.',
    '无法用 {program} 启动终端。如果重试无效，请重新安装 Cairn。',
  ],
  'terminal.tooLong': [
    'The terminal takes at most {limit} characters this way. Put the text in a file.',
    '这种方式最多可向终端输入 {limit} 个字符。请把文本放进文件。',
  ],
  'terminal.tooMany': [
    '{limit} terminals are open. Type exit in one that you no longer need.',
    '已打开 {limit} 个终端。请在不再需要的终端中输入 exit。',
  ],
  'quit.terminals': [
    'The {count|program|programs} in {count} {count|terminal|terminals} will be stopped.',
    '{count} 个终端中正在运行的程序将被停止。',
  ],
} as const;
