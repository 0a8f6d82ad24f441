export const permissionStrings = {
  'reason.readOnly': ['It only reads.', '此操作只读取内容。'],
  'reason.bypass': ['Bypass mode asks nothing.', '免询问模式不会询问。'],
  'reason.sandboxed': ['It runs in the sandbox.', '它在沙箱中运行。'],
  'reason.editsAllowed': ['This mode allows edits in the folder.', '此模式允许在文件夹内编辑。'],
  'reason.allowRule': ['The rule {rule} allows it.', '规则 {rule} 允许此操作。'],
  'reason.listedHost': ['{host} is on the network allow list.', '{host} 在网络允许列表中。'],
  'reason.ownServer': ['{host} is a server that this session started.', '{host} 是此会话启动的服务器。'],
  'reason.localServer': [
    'This contacts {host}, a program on this computer that this session did not start.',
    '此操作会访问 {host}，它是这台电脑上的一个程序，并非由此会话启动。',
  ],
  'reason.publishes': [
    'This publishes something, which cannot be undone.',
    '此操作会对外发布内容，且无法撤销。',
  ],
  'reason.readsSettings': [
    "{path} is among your programs' own files, which can hold logins and history.",
    '{path} 属于你的程序自己的文件，其中可能有登录信息和历史记录。',
  ],
  'reason.changesSettings': [
    '{path} is among the settings that decide what your computer runs.',
    '{path} 属于决定你的电脑运行什么的设置。',
  ],
  'reason.gitPrints': [
    'Git would print {path}, which may hold secrets.',
    'git 会输出 {path} 的内容，其中可能包含机密信息。',
  ],
  'reason.gitPrintsDenied': [
    "Git would print {path}, which a rule keeps from being read. Name other files, or end with -- ':!{path}'.",
    "git 会输出 {path} 的内容，而有规则禁止读取它。请指定其他文件，或在末尾加上 -- ':!{path}'。",
  ],
  'reason.gitUnchecked': [
    'Cairn could not find out which files git would print.',
    'Cairn 无法确定 git 会输出哪些文件的内容。',
  ],
  'reason.gitNeeds': [
    'Git would have to change or copy {path}, which the sandbox guards.',
    'git 需要更改或复制 {path}，而沙箱正在保护它。',
  ],
  'reason.gitUnread': [
    'Cairn could not finish checking {path} for secrets, so other programs may not read it. Run git in a command of its own.',
    'Cairn 未能完成对 {path} 的机密检查，因此其他程序不得读取它。请把 git 放在单独的一条命令中运行。',
  ],
  'reason.gitStarts': [
    'Git would start another program ({program}), which could read {path} from the repository.',
    'git 会启动另一个程序（{program}），该程序可能从仓库中读取 {path}。',
  ],
  'reason.gitApart': [
    'Git holds {path}, which other programs may not read. Run git in a command of its own.',
    'git 中存有 {path}，其他程序不得读取它。请把 git 放在单独的一条命令中运行。',
  ],
  'sandbox.tooManyGuarded': [
    'There are more than {limit} files to hide or protect one by one. Write rules for their folders instead, or list them in permissions.notSecret.',
    '需要逐个隐藏或保护的文件超过 {limit} 个。请改为给它们所在的文件夹写规则，或将它们列入 permissions.notSecret。',
  ],
  'reason.hostRefused': ['{host} was not allowed.', '未允许访问 {host}。'],

  'reason.deletesEverything': [
    'This would delete all of {path}, which Cairn never does.',
    '此操作会删除 {path} 的全部内容，Cairn 绝不会执行。',
  ],
  'reason.blockDevice': [
    'This would write straight to the disk {path}, which Cairn never does.',
    '此操作会直接写入磁盘 {path}，Cairn 绝不会执行。',
  ],
  'reason.format': [
    'This would format a disk, which Cairn never does.',
    '此操作会格式化磁盘，Cairn 绝不会执行。',
  ],
  'reason.forkBomb': [
    'This would start processes without end, which Cairn never does.',
    '此操作会无休止地创建进程，Cairn 绝不会执行。',
  ],
  'reason.runsDownload': [
    'This runs a download unread. Save it to a file and read it first.',
    '此操作会直接运行未经查看的下载内容。请先保存为文件并查看。',
  ],

  'reason.sudo': ["{program} runs with another user's rights.", '{program} 会以其他用户的权限运行。'],
  'reason.secretVariable': ['The variable {name} may hold a secret.', '变量 {name} 可能包含机密信息。'],
  'reason.destroys': [
    'This changes or deletes {path}, of which Cairn keeps no copy. It cannot be undone.',
    '此操作会更改或删除 {path}，而 Cairn 没有它的副本，因此无法撤销。',
  ],
  'reason.noRoom': [
    'There is no room for a copy of {path}, so this cannot be undone. Settings › Storage can make room.',
    '没有空间保存 {path} 的副本，因此此操作无法撤销。可在“设置 › 存储”中腾出空间。',
  ],
  'reason.folderNotKept': [
    'Cairn cannot keep a copy of everything in {path}, so what this changes there cannot be undone. Settings › Storage can make room.',
    'Cairn 无法为 {path} 中的所有内容保存副本，因此此操作在其中所做的更改无法撤销。可在“设置 › 存储”中腾出空间。',
  ],
  'reason.badName': [
    'The name of {path} is in an old encoding, so Cairn cannot keep a copy of it, and a change to it cannot be undone. Rename it.',
    '{path} 的名称使用了旧式编码，Cairn 无法保存其副本，对它的更改无法撤销。请将其重命名。',
  ],
  'reason.folderTooLarge': [
    '{path} holds too many files for Cairn to keep, so what this changes there cannot be undone. A smaller folder would be covered.',
    '{path} 中的文件太多，Cairn 无法保存副本，因此此操作在其中所做的更改无法撤销。选择较小的文件夹即可受到保护。',
  ],
  'reason.gitDiscards': ['This discards work that is not committed.', '此操作会丢弃尚未提交的工作。'],
  'reason.gitHistory': ['This can drop commits, branches or stashes.', '此操作可能丢弃提交、分支或储藏。'],
  'reason.gitRemote': ["This rewrites a remote's history.", '此操作会改写远程仓库的历史。'],
  'reason.gitHelpers': [
    "This repository's git settings run programs ({names}), and you have not trusted them.",
    '此仓库的 git 设置会运行程序（{names}），而你尚未信任它们。',
  ],
  'reason.leavesSandbox': [
    'The agent asks to run this outside the sandbox.',
    '智能体请求在沙箱之外运行此命令。',
  ],

  'reason.unknownPath': [
    'Which files this touches is only known once it runs.',
    '只有运行后才能知道它会涉及哪些文件。',
  ],
  'reason.unknownProgram': ['What this runs is only known once it runs.', '只有运行后才能知道它会执行什么。'],
  'reason.syntax': [
    'This uses shell syntax that can run anything.',
    '它使用了可以运行任意内容的 shell 语法。',
  ],
  'reason.unparsed': [
    'Cairn cannot be sure how the shell reads this.',
    'Cairn 无法确定 shell 会如何解析它。',
  ],
  'reason.dialect': [
    'Cairn reads only bash commands, and this is for another shell.',
    'Cairn 只能解析 bash 命令，而此命令用于其他 shell。',
  ],
  'reason.tooManyFiles': [
    '{path} holds more than {limit} files, too many to check for secrets.',
    '{path} 中的文件超过 {limit} 个，无法逐一检查是否含有机密信息。',
  ],

  'reason.guardFailed': ['A check on this call failed: {detail}', '对此调用的一项检查失败：{detail}'],
  'reason.planReady': ['Nothing has been changed yet.', '目前尚未做任何更改。'],
  'reason.planSentBack': ['The user sent the plan back.', '用户退回了该计划。'],
  'tool.submit_plan': ['Plan', '计划'],

  'approval.host': ['Connect', '连接'],
  'approval.hostWanted': ['Asked for by: {subject}', '请求来自：{subject}'],
  'approval.runsIn': ['It runs in {path}.', '它会在 {path} 中运行。'],
  'approval.outsideSandbox': [
    'If you allow it, it runs outside the sandbox, with all of your rights.',
    '如果允许，它将在沙箱之外以你的全部权限运行。',
  ],
  'approval.atRisk': ['At risk: {path}', '可能丢失：{path}'],
  'approval.moreAtRisk': ['And {count} more {count|file|files}', '以及另外 {count} 个文件'],

  'error.notWebAddress': ['{url} is not an http or https address.', '{url} 不是 http 或 https 地址。'],
  'error.tooManyRedirects': [
    '{url} redirects more than {limit} times. Check the address.',
    '{url} 的重定向超过 {limit} 次。请检查该地址。',
  ],
  'error.badCommand': [
    'A command has 1 to {limit} characters and no zero byte. Put a longer one in a script.',
    '命令的长度须为 1 到 {limit} 个字符，且不能包含零字节。更长的命令请写入脚本。',
  ],

  'cli.help.permissions': ['ask what Cairn would allow', '查询 Cairn 会允许哪些操作'],
  'cli.help.check': [
    'say whether a shell command would run, ask or be denied in this folder; nothing is run',
    '判断某条 shell 命令在此文件夹中会直接运行、询问还是被拒绝。不会运行任何内容。',
  ],
  'cli.help.checkedCommand': ['the command, in quotes', '命令，请用引号括起'],
  'cli.check.rules': ['Rules that would allow it: {rules}', '可以允许它的规则：{rules}'],
} as const;
