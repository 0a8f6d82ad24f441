export const engineStrings = {
  'error.unexpected': [
    'Cairn hit an unexpected error: {detail}. Try again, and report it if it comes back.',
    'Cairn 遇到意外错误：{detail}。请重试；如果再次出现，请反馈此问题。',
  ],
  'error.diskFull': [
    'The disk is full, so Cairn could not write {path}. Free some space and try again.',
    '磁盘已满，Cairn 无法写入 {path}。请释放一些空间后重试。',
  ],
  'error.readOnly': [
    '{path} is on a read-only disk, so Cairn cannot write there. Make it writable, and try again.',
    '{path} 位于只读磁盘上，Cairn 无法写入。请将其设为可写后重试。',
  ],
  'error.noAccess': [
    'Cairn may not use {path}. Check its owner and permissions.',
    'Cairn 无权使用 {path}。请检查它的所有者和权限。',
  ],
  'error.notFound': ['{path} does not exist. Check the path.', '{path} 不存在。请检查路径。'],
  'error.isFolder': [
    '{path} is a folder, not a file. Check the path.',
    '{path} 是文件夹而不是文件。请检查路径。',
  ],
  'error.notFolder': [
    'A file stands where {path} needs a folder. Move it, or use another path.',
    '{path} 需要文件夹，但该位置是一个文件。请移走它或改用其他路径。',
  ],
  'error.badPath': [
    '{path} is too long, or its links go round in a circle. Check the path.',
    '{path} 过长，或其中的链接形成了循环。请检查路径。',
  ],
  'error.badInput': ['That input is not valid: {detail}', '输入无效：{detail}'],
  'error.folderMissing': [
    'The folder {path} does not exist. Restore it, or choose another folder.',
    '文件夹 {path} 不存在。请恢复它，或选择其他文件夹。',
  ],
  'error.folderRelative': [
    '{path} is not a full path. Give the whole path of the folder.',
    '{path} 不是完整路径。请输入文件夹的完整路径。',
  ],
  'error.config': [
    '{path}, line {line}: {detail}. Fix that line and try again.',
    '{path} 第 {line} 行：{detail}。请修正该行后重试。',
  ],
  'error.fileTooLarge': [
    '{path} is larger than {limit}, the limit for this kind of file. Make it smaller.',
    '{path} 超过了此类文件 {limit} 的上限。请缩小该文件。',
  ],
  'error.variable': [
    '{name} is "{value}", but it must be {expected}. Correct or unset it.',
    '{name} 的值是“{value}”，但必须是 {expected}。请更正或取消该变量。',
  ],
  'error.unsetVariable': [
    'The variable {variable} is not set. Set it before you start Cairn, or write the value in the file.',
    '变量 {variable} 未设置。请在启动 Cairn 前设置，或把值直接写入文件。',
  ],
  'error.storeDamaged': [
    '{path} is damaged ({detail}). Repair it, or move it away to start afresh.',
    '{path} 已损坏（{detail}）。请修复它，或移走它以重新开始。',
  ],
  'error.storeNewer': [
    '{path} was written by a newer Cairn. Update Cairn to use it.',
    '{path} 由更新版本的 Cairn 写入。请升级 Cairn 后再使用。',
  ],
  'error.sessionMissing': [
    'There is no session {id}. It may have been deleted; "cairn sessions list" shows the others.',
    '会话 {id} 不存在，可能已被删除；可用“cairn sessions list”查看其他会话。',
  ],
  'error.sessionMissing.inWindow': [
    'This session is no longer there. It may have been deleted.',
    '此会话已不存在，可能已被删除。',
  ],
  'error.sessionBusy': [
    'This session is still working. Wait for it, or stop it first.',
    '此会话仍在工作。请等待完成，或先停止它。',
  ],
  'error.sessionElsewhere': [
    'This session is running in another Cairn process. Wait for it, or stop it there.',
    '此会话正在另一个 Cairn 进程中运行。请等待完成，或在那里停止它。',
  ],
  'error.sessionNewer': [
    'A newer Cairn wrote this session, so it is read-only here. Update Cairn to go on with it.',
    '此会话由更新版本的 Cairn 写入，在这里只能查看。请升级 Cairn 后继续。',
  ],
  'error.messageEmpty': [
    'The message is empty. Type what Cairn should do.',
    '消息为空。请输入要 Cairn 做的事。',
  ],
  'error.messageTooLong': [
    'The message has more than {limit} characters. Save it as a file and ask Cairn to read that.',
    '消息超过 {limit} 个字符。请把它保存为文件，再让 Cairn 读取。',
  ],
  'error.closing': ['Cairn is shutting down. Start it again to go on.', 'Cairn 正在退出。请重新启动后继续。'],
  'error.ruleMismatch': [
    'The rule {rule} does not cover this call. Edit it, or allow the call once.',
    '规则 {rule} 不涵盖此次调用。请修改规则，或仅允许一次。',
  ],
  'error.mirrorVersion': [
    'This page and the engine are different versions of Cairn. Reload the page.',
    '此页面与引擎的 Cairn 版本不一致。请重新加载页面。',
  ],
  'error.disconnected': [
    'The connection to Cairn is lost. Check that it is still running, then try again.',
    '与 Cairn 的连接已断开。请确认它仍在运行，然后重试。',
  ],

  'config.unknownKey': [
    '{path}, line {line}: "{name}" is not a setting, so it is ignored.',
    '{path} 第 {line} 行：“{name}”不是有效的设置项，已忽略。',
  ],
  'config.userOnly': [
    '{path}: "{name}" is ignored, because only your own config may set it.',
    '{path}：已忽略“{name}”，因为只有你自己的配置才能设置它。',
  ],
  'config.untrustedWorkflows': [
    'This folder has workflows. You can run them, and the agent is told of them once you trust the folder.',
    '此文件夹带有工作流。你可以运行它们；信任该文件夹后，智能体才会得知它们。',
  ],
  'config.untrusted': [
    'This folder has settings of its own ({names}). They are ignored until you trust the folder.',
    '此文件夹带有自己的设置（{names}）。在你信任该文件夹之前，它们不会生效。',
  ],

  'session.damaged': [
    "{count} {count|line|lines} of this session's log could not be read. Everything else is intact.",
    '此会话的日志中有 {count} 行无法读取，其余内容完好。',
  ],

  'turn.stopped': ['Stopped.', '已停止。'],
  'turn.interrupted': ['Cairn closed before this turn finished.', '本轮尚未完成时 Cairn 已关闭。'],
  'turn.stepLimit': ['Paused at the limit of {count} {count|step|steps}.', '已达到 {count} 步的上限，暂停。'],

  'reason.command': ['Commands can change anything that you can.', '命令可以更改你有权更改的任何内容。'],
  'reason.noSandbox': [
    'Auto mode has no sandbox for commands here, so it asks as Edits mode does.',
    '自动模式在这里没有命令沙箱，因此会像编辑模式一样询问。',
  ],
  'reason.write': ['This changes files in the folder.', '此操作会更改文件夹中的文件。'],
  'reason.readOutside': ["{path} is outside this session's folder.", '{path} 位于此会话的文件夹之外。'],
  'reason.writeOutside': [
    "This changes {path}, outside this session's folder.",
    '此操作会更改会话文件夹之外的 {path}。',
  ],
  'reason.secret': ['{path} may hold secrets.', '{path} 可能包含机密信息。'],
  'reason.protected': ['{path} controls git or an agent.', '{path} 控制着 git 或智能体的行为。'],
  'reason.host': ['This contacts {host}.', '此操作会访问 {host}。'],
  'reason.undeclared': ['This tool does not say what it touches.', '此工具未声明它会影响哪些内容。'],
  'reason.askRule': ['The rule {rule} says to ask.', '规则 {rule} 要求询问。'],
  'reason.denyRule': ['The rule {rule} forbids it.', '规则 {rule} 禁止此操作。'],
  'reason.plan': ['Plan mode only reads.', '计划模式只允许读取。'],
  'reason.byUser': ['The user denied it.', '用户已拒绝。'],
  'reason.byNobody': ['It needs approval, and there is nobody to ask.', '此操作需要批准，但无人可询问。'],
  'reason.byTimeout': ['The request for approval timed out.', '批准请求已超时。'],

  'tool.read_file': ['Read', '读取'],
  'tool.write_file': ['Write', '写入'],
  'tool.edit_file': ['Edit', '编辑'],
  'tool.glob': ['Find files', '查找文件'],
  'tool.grep': ['Search', '搜索'],
  'tool.list_directory': ['List', '列出'],
  'tool.bash': ['Run', '运行'],
  'tool.todo_set': ['Update todos', '更新待办'],
  'tool.todo_add': ['Add todo', '添加待办'],
  'tool.todo_list': ['Check todos', '查看待办'],
  'tool.calculator': ['Calculate', '计算'],
  'tool.current_time': ['Check the time', '查看时间'],
  'tool.tool_search': ['Look up tools', '查找工具'],
  'tool.named': ['{name}', '{name}'],
} as const;
