export const trustStrings = {
  'trust.offer': [
    'This folder has settings of its own. They stay off until you trust it.',
    '此文件夹带有自己的设置，在你信任它之前不会生效。',
  ],
  'trust.review': ['Review…', '查看…'],
  'trust.notNow': ['Not now', '暂不'],
  'trust.title': ['Trust this folder?', '信任此文件夹吗？'],
  'trust.intro': [
    'Trust it only if you know where it comes from. What is listed here can then run or apply without asking.',
    '请只在了解其来源时才信任它。信任后，这里列出的内容无需询问即可运行或生效。',
  ],
  'trust.takeBackHint': [
    'You can take this back in Settings › Permissions.',
    '你可以在“设置 › 权限”中收回信任。',
  ],

  'trust.kind.hooks': ['Commands that run by themselves', '自动运行的命令'],
  'trust.kind.mcpServers': ['Tool servers (MCP)', '工具服务器（MCP）'],
  'trust.kind.lspServers': ['Language servers', '语言服务器'],
  'trust.kind.plugins': ['Plugins, with all their code', '插件及其全部代码'],
  'trust.kind.git': ['Programs that git runs', 'git 会运行的程序'],
  'trust.kind.settings': ['Settings that replace or add to yours', '替换或补充你的设置'],
  'trust.kind.allow': ['Allowed without asking', '无需询问即允许'],
  'trust.kind.ask': ['Always asks, trusted or not', '无论是否信任都会询问'],
  'trust.kind.deny': ['Never allowed, trusted or not', '无论是否信任都不允许'],
  'trust.listedAbove': ['Listed above. {counts}', '以上共列出：{counts}'],
  'trust.counted': ['{kind}: {count}', '{kind}：{count}'],

  'trust.masked': ['{mask} stands for a password or a key.', '{mask} 表示已遮盖的密码或密钥。'],
  'trust.workflows': [
    'With trust, the agent is told of this folder’s workflows. Their steps still ask as usual.',
    '信任后，智能体会得知此文件夹的工作流，其中的步骤仍会照常请求批准。',
  ],
  'trust.also': [
    'With trust, language servers start here without asking, and sessions here can save memories for every project.',
    '信任后，语言服务器在此启动时不再询问，这里的会话也可以保存适用于所有项目的记忆。',
  ],
  'trust.instructions': [
    'Instructions such as AGENTS.md and CLAUDE.md, and skills, are read whether or not you trust the folder.',
    '无论是否信任此文件夹，AGENTS.md、CLAUDE.md 等说明文件以及技能都会被读取。',
  ],
  'trust.tooLong': [
    'This folder has too many settings to show, so it cannot be trusted. Shorten its settings first.',
    '此文件夹的设置太多，无法完整显示，因此不能信任。请先精简其设置。',
  ],
  'trust.changed': [
    'This folder’s settings changed while you were reading, so nothing was trusted. Review them again.',
    '此文件夹的设置在你查看期间发生了变化，因此尚未信任。请重新查看。',
  ],
  'trust.showAgain': ['Show the new settings', '显示新的设置'],

  'trust.folders': ['Folders with their own settings', '带有自己设置的文件夹'],
  'trust.folders.hint': [
    'Taking trust back stops the folder’s servers and its running turns.',
    '收回信任会停止该文件夹的服务器和正在运行的任务。',
  ],
  'trust.noFolders': ['You have not trusted any folder.', '你还没有信任任何文件夹。'],
  'trust.nothing': ['It has no rules or programs of its own.', '它没有自己的规则或程序。'],
  'trust.status.trusted': ['Trusted', '已信任'],
  'trust.status.changed': ['Changed since you trusted it', '信任后已更改'],
  'trust.status.waiting': ['Not trusted', '未信任'],
  'trust.status.plain': ['Needs no trust', '无需信任'],
  'trust.takeBack': ['Take trust back', '收回信任'],
  'trust.turnStopped': [
    'Stopped, because you took back this folder’s trust.',
    '已停止，因为你收回了对此文件夹的信任。',
  ],
} as const;
