export const approvalStrings = {
  'approval.title.plan': ['Go ahead with this plan?', '要按此计划执行吗？'],
  'approval.title.tool.move_files': ['Move these items?', '要移动这些项目吗？'],
  'approval.title.tool.trash_files': ['Move these items to the trash?', '要将这些项目移到回收站吗？'],
  'approval.title.approval.host': ['Connect to this host?', '要连接此主机吗？'],
  'approval.title.tool.create': ['Create this file?', '要创建此文件吗？'],
  'approval.title.edits.create': ['Create {count} {count|file|files}?', '要创建这 {count} 个文件吗？'],
  'approval.title.edits.change': ['Change {count} {count|file|files}?', '要更改这 {count} 个文件吗？'],
  'approval.title.edits.mixed': ['Create and change {count} files?', '要创建和更改这 {count} 个文件吗？'],

  'approval.title.edits.trash': [
    'Change {count} {count|file|files} and move {trashed} to the trash?',
    '要更改 {count} 个文件，并将 {trashed} 个移到回收站吗？',
  ],
  'tool.create': ['Create', '创建'],
  'edits.create': ['Create', '创建'],
  'edits.change': ['Change', '更改'],
  'edits.trash': ['Change and delete', '更改和删除'],
  'edits.mixed': ['Create and change', '创建和更改'],

  'undo.all': ['You can undo this afterwards.', '之后可以撤销。'],
  'undo.files': [
    'You can undo what it does to ordinary files in this folder, but nothing else.',
    '它对此文件夹中普通文件的更改可以撤销，其他影响则无法撤销。',
  ],
  'undo.none': ['Cairn cannot undo this.', 'Cairn 无法撤销此操作。'],

  'folderMode.offer': ['Let Cairn work in this folder', '让 Cairn 在此文件夹中工作'],
  'folderMode.auto': [
    'Cairn then changes files here and runs commands in a sandbox without asking, in new sessions too, and still asks about anything risky.',
    '此后 Cairn 无需询问即可更改这里的文件并在沙箱中运行命令，新会话也是如此；有风险的操作仍会询问。',
  ],
  'folderMode.edits': [
    'Cairn then changes files here without asking, in new sessions too, and still asks about commands and anything risky.',
    '此后 Cairn 无需询问即可更改这里的文件，新会话也是如此；命令和有风险的操作仍会询问。',
  ],
  'folderMode.takeBack': ['You can take this back in Settings › Permissions.', '可在“设置 › 权限”中收回。'],
  'folderMode.title': ['Folders that Cairn may work in', '允许 Cairn 工作的文件夹'],
  'folderMode.hint': [
    'New sessions there start in the mode shown. If you take one back, its existing sessions keep their mode.',
    '这些文件夹中的新会话以所示模式开始。收回后，已有的会话仍保持原来的模式。',
  ],
  'folderMode.none': [
    'None yet. Cairn offers this when it first asks to change something in a folder.',
    '暂无。Cairn 首次请求更改某个文件夹中的内容时会提供此选项。',
  ],
  'folderMode.revoke': ['Take back', '收回'],
  'error.notOffered': [
    'This request does not offer that answer. Allow it or deny it.',
    '此请求不提供该选项。请允许或拒绝。',
  ],

  'approval.purpose': ['The agent says: “{text}”', '智能体的说明：“{text}”'],
  'approval.expires': ['This times out at {time}.', '此请求将于 {time} 超时。'],
  'approval.summary': ['What would happen', '将会发生什么'],
  'approval.paths': ['Full paths', '完整路径'],
  'approval.parts': ['Parts of this command', '此命令的各个部分'],
  'approval.part.allow': ['Allowed', '已允许'],
  'approval.part.ask': ['Asks', '需批准'],
  'approval.part.deny': ['Denied', '已拒绝'],

  'plan.message': ['Say what to change', '说明需要修改什么'],
  'plan.sendBack': ['Send back', '退回'],
  'plan.accept': ['Accept plan', '接受计划'],
  'plan.mode': ['Carry it out in', '执行模式'],

  'rules.title': [
    'Allow whatever matches {count|this rule|these rules}',
    '允许所有符合{count|此规则|这些规则}的操作',
  ],
  'rules.numbered': ['Rule {number}', '规则 {number}'],
  'rules.remove': ['Remove rule {number}', '移除规则 {number}'],
  'rules.hidden': ['With its hidden characters: {rule}', '显示隐藏字符后：{rule}'],
  'rules.past': ['Past calls', '过去的调用'],
  'rules.past.blank': ['Type a rule to see what it lets through.', '输入规则即可查看它会放行哪些调用。'],
  'rules.past.loading': ['Looking through this folder’s past calls…', '正在查看此文件夹过去的调用…'],
  'rules.past.noFolder': [
    'With no folder, there are no past calls to try this on.',
    '没有文件夹，因此没有可供对照的调用记录。',
  ],
  'rules.past.none': [
    'Of the past calls that asked in this folder, this would have let none through.',
    '此文件夹过去请求批准的调用都不会因此被放行。',
  ],
  'rules.past.some': [
    'This would have let through {count} past {count|call|calls} in this folder:',
    '此文件夹过去有 {count} 次调用会因此被放行：',
  ],
  'rules.past.more': ['and {count} more', '还有 {count} 次'],
  'rules.past.failed': ['The past calls could not be read. {detail}', '无法读取过去的调用。{detail}'],
  'error.ruleForNoTool': [
    'There is no tool named “{name}”, so the rule would do nothing. Check the spelling: the usual names are Bash, Read, Edit and WebFetch.',
    '没有名为“{name}”的工具，这条规则不会起作用。请检查拼写：常用的名称是 Bash、Read、Edit 和 WebFetch。',
  ],
  'error.badRule': [
    '“{rule}” is not a rule. Write a tool and a pattern, as in Bash(npm test *).',
    '“{rule}”不是有效的规则。请写出工具和模式，例如 Bash(npm test *)。',
  ],

  'grants.session': ['Allowed in the open session', '当前会话中已允许'],
  'grants.noneInSession': ['Nothing has been allowed for this session.', '此会话中尚未允许任何规则。'],
  'grants.edit': ['Edit', '编辑'],

  'network.title': ['Allowed hosts', '允许的主机'],
  'network.hint': [
    'Reached without asking. A session’s own servers and the common package registries always are.',
    '访问这些主机无需询问。会话自己启动的服务器和常用的软件包仓库始终允许访问。',
  ],
  'network.host': ['Host to allow', '要允许的主机'],
  'network.example': ['example.com or *.example.com', 'example.com 或 *.example.com'],
  'network.add': ['Add', '添加'],
  'network.remove': ['Remove {host}', '移除 {host}'],
  'error.badHost': [
    '“{host}” is not a host name. Write it as example.com or *.example.com.',
    '“{host}”不是有效的主机名。请写成 example.com 或 *.example.com。',
  ],

  'audit.title': ['Audit log', '审计日志'],
  'audit.hint': ['Every decision, a line each, with secrets masked.', '每项决定记录一行，机密信息已遮盖。'],

  'sandboxStatus.title': ['Command sandbox', '命令沙箱'],
  'sandboxStatus.checking': ['Checking the sandbox…', '正在检查沙箱…'],
  'sandboxStatus.active': [
    'Sandbox active: file writes and the network are limited.',
    '沙箱已启用：文件写入和网络访问受到限制。',
  ],
  'sandboxStatus.available': [
    'The sandbox is available. In Auto mode, commands run in it, with limits on file writes and the network.',
    '沙箱可用。在自动模式下，命令在沙箱中运行，文件写入和网络访问受到限制。',
  ],
  'sandboxStatus.unavailable': [
    'No sandbox, so Auto acts as Edits. {reason}',
    '没有沙箱，因此自动模式等同于编辑模式。{reason}',
  ],

  'cli.plan.question': [
    'Go ahead? [y]es, yes in [e]dits mode, yes in [a]uto mode, [n]o, send it back: ',
    '要执行吗？[y] 是，[e] 以编辑模式执行，[a] 以自动模式执行，[n] 退回：',
  ],
  'cli.plan.message': ['What should change? (Enter to skip): ', '需要修改什么？（按 Enter 跳过）：'],
} as const;
