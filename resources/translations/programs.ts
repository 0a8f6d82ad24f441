export const programStrings = {
  'program.start': ['Start', '启动'],
  'approval.title.program.start': [
    'Let this hook or server run with all of your rights?',
    '允许此钩子或服务器以你的全部权限运行吗？',
  ],
  'program.reason': [
    'The agent changes this folder without asking, and this computer has no sandbox.',
    '智能体会不经询问地修改此文件夹，而这台电脑没有沙箱。',
  ],
  'program.risk': [
    'It may run code that the agent has written in this folder, or writes there later.',
    '它可能运行智能体已经或今后写入此文件夹的代码。',
  ],
  'program.lasts': ['Your answer holds for the rest of this session.', '你的回答在本次会话中一直有效。'],
  'program.lastsUntil': [
    'Your answer holds for the rest of this session, or until a file that the command names changes.',
    '你的回答在本次会话中一直有效，除非命令中指定的文件发生变化。',
  ],
  'program.alwaysMeans': [
    '“Always allow in this folder” also holds for later sessions. You can take it back in Settings.',
    '“在此文件夹中始终允许”对今后的会话同样有效，可在设置中撤销。',
  ],
  'program.notApproved': [
    '{id} was not started: it could run code that the agent has changed, and this computer has no sandbox. To let it run, add the allow rule {rule}.',
    '{id} 未启动：它可能运行智能体修改过的代码，而这台电脑没有沙箱。如要让它运行，请添加允许规则 {rule}。',
  ],
  'program.failedInSandbox': [
    '{detail}\n(It ran in the sandbox, away from your other files, your desktop and unlisted hosts, since the agent changes this folder without asking. To let it run outside, with any code that the agent has changed, add the allow rule {rule}.)',
    '{detail}\n（由于智能体会不经询问地修改此文件夹，它在沙箱中运行，无法访问你的其他文件、桌面和未列出的主机。如要让它连同智能体修改过的代码在沙箱之外运行，请添加允许规则 {rule}。）',
  ],
} as const;
