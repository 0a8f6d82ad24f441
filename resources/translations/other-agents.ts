/** Why a part of another agent's set-up is not honoured. Each follows the part's name. */
export const otherAgentStrings = {
  'lost.unknown': ['Cairn does not know this, so it has no effect.', 'Cairn 不认识此项，因此它不起作用。'],
  'lost.noSuchThing': [
    'Cairn has no such feature, so it has no effect.',
    'Cairn 没有此功能，因此它不起作用。',
  ],
  'lost.badValue': ['Its name or value cannot be used.', '其名称或值无法使用。'],
  'lost.atLine': ['Ignored, at line {line}: {detail}.', '已忽略（第 {line} 行）：{detail}。'],
  'lost.more': ['{count} more {count|is|are} not listed.', '另有 {count} 项未列出。'],
  'lost.model': [
    'Cairn uses the model and effort that you choose in Cairn.',
    'Cairn 使用你在 Cairn 中选择的模型和思考强度。',
  ],
  'lost.mode': [
    'The mode that you choose in Cairn decides when it asks.',
    '何时询问由你在 Cairn 中选择的模式决定。',
  ],
  'lost.sandbox': [
    'Cairn has its own sandbox, in auto mode. In other modes, a command that you allow runs outside it.',
    'Cairn 在自动模式下使用自己的沙箱。在其他模式下，你允许的命令在沙箱之外运行。',
  ],
  'lost.policy': ['Cairn does not enforce this policy.', 'Cairn 不会强制执行此策略。'],
  'lost.trust': [
    'A project’s servers start once you trust its folder in Cairn.',
    '在 Cairn 中信任该文件夹后，项目的服务器才会启动。',
  ],
  'lost.ownSetting': ['Cairn uses its own setting for this.', 'Cairn 对此使用自己的设置。'],
  'lost.style': [
    'Cairn keeps its own prompt. Put what you want in AGENTS.md.',
    'Cairn 使用自己的提示词。请把你的要求写入 AGENTS.md。',
  ],
  'lost.notify': [
    'It is not run. A Stop or Notification hook can do this.',
    '不会运行。可改用 Stop 或 Notification 钩子。',
  ],
  'lost.apps': [
    'ChatGPT’s connectors work only in OpenAI’s own apps.',
    'ChatGPT 的连接器只能在 OpenAI 自己的应用中使用。',
  ],
  'lost.pluginAbsent': [
    'This plugin is not loaded, so its hooks do not run. Install it in Settings › Plugins.',
    '此插件未加载，其钩子不会运行。请在“设置 › 插件”中安装。',
  ],
  'lost.pluginStaysOn': [
    'A project cannot turn off a plugin of yours. Disable it in Settings › Plugins.',
    '项目不能关闭你的插件。请在“设置 › 插件”中停用。',
  ],
  'lost.codexPlugin': [
    'Codex’s plugins are not loaded. Install this one in Cairn.',
    '不会加载 Codex 的插件。请在 Cairn 中安装此插件。',
  ],
  'lost.ownVariable': [
    'Not set: it configures an agent, and Cairn keeps its own settings and keys.',
    '未设置：它用于配置代理本身，而 Cairn 使用自己的设置和密钥。',
  ],
  'lost.codeVariable': [
    'Not set: it would change what every command does.',
    '未设置：它会改变每条命令的行为。',
  ],
  'lost.variablePolicy': [
    'Commands get your variables, less Cairn’s keys. In the sandbox they get no secret ones.',
    '命令会获得你的环境变量（Cairn 的密钥除外）；在沙箱中不会获得任何机密变量。',
  ],
  'lost.asksInstead': [
    'Cairn cannot apply this exactly, so it asks before each use of {tool}.',
    'Cairn 无法精确应用此项，因此每次使用 {tool} 前都会询问。',
  ],
  'lost.unreadRule': [
    'Cairn cannot read this, so it asks before every command.',
    'Cairn 无法读取此项，因此每条命令都会先询问。',
  ],
  'lost.noSuchTool': ['Cairn has no tool of this name.', 'Cairn 没有此名称的工具。'],
  'lost.notRead': ['Cairn does not read this.', 'Cairn 不会读取此项。'],
  'lost.manualRule': [
    'It has no alwaysApply, globs or description, so it is read only when you mention it.',
    '它没有 alwaysApply、globs 或 description，因此只有在你提到它时才会读取。',
  ],
  'lost.hook': [
    'Cairn does not have this hook’s event or type, so it never runs.',
    'Cairn 不支持此钩子的事件或类型，因此它不会运行。',
  ],
  'lost.guardHook': [
    'Cairn cannot run this type of hook, so it asks before each call that it guards.',
    'Cairn 无法运行此类型的钩子，因此会在它守护的每次调用前询问。',
  ],
  'lost.frontHooks': ['These hooks do not run.', '这些钩子不会运行。'],
  'lost.frontGuards': [
    'These hooks do not run, so Cairn asks before each call that they guard.',
    '这些钩子不会运行，因此 Cairn 会在它们守护的每次调用前询问。',
  ],
  'lost.projectGrant': [
    'A project’s file cannot allow anything, so Cairn asks as usual.',
    '项目中的文件不能授予权限，因此 Cairn 照常询问。',
  ],
  'lost.toolApproval': [
    'Cairn’s own mode and rules decide which of its tools ask.',
    '其工具是否需要询问，由 Cairn 自己的模式和规则决定。',
  ],
  'lost.pluginBin': ['Its programs are not added to the PATH.', '其中的程序不会加入 PATH。'],
  'lost.placeholder': [
    'Cairn has no value for this, so what uses it may fail.',
    'Cairn 没有此项的值，因此用到它的部分可能出错。',
  ],
  'lost.dependencies': ['The plugins that it needs are not installed with it.', '它依赖的插件不会随之安装。'],
  'lost.noProgram': [
    'This program is not installed, or not on the PATH. Install it, and restart Cairn.',
    '此程序未安装，或不在 PATH 中。请安装后重启 Cairn。',
  ],
  'lost.withheldKey': [
    'Cairn gives no model’s key to a hook, so the part that needs it does not work. Use the rest, or turn the plugin off.',
    'Cairn 不会把模型密钥交给钩子，因此需要它的部分无法工作。你可以只用其余部分，或停用此插件。',
  ],
  'lost.unsetVariable': [
    'A hook needs this variable. Set it before you start Cairn.',
    '有钩子需要此变量。请在启动 Cairn 前设置。',
  ],
  'lost.channel': [
    'Cairn takes no messages that a server pushes, so only its tools work. To receive them, use it in Claude Code.',
    'Cairn 不接收服务器推送的消息，因此只有它的工具可用。如需接收消息，请在 Claude Code 中使用。',
  ],
  'lost.untilTrusted': [
    'Its restrictions already apply. What it allows or sets applies once you trust the folder.',
    '其中的限制已经生效。它允许或设置的内容要在你信任该文件夹后才生效。',
  ],

  'agents.bypassBanned': [
    '{path} forbids bypass mode, with disableBypassPermissionsMode. Choose another mode, or set permissions.ignoreBypassBan to true in Cairn’s config.yaml.',
    '{path} 通过 disableBypassPermissionsMode 禁止了 bypass 模式。请选择其他模式，或在 Cairn 的 config.yaml 中把 permissions.ignoreBypassBan 设为 true。',
  ],
  'agents.modeLowered': [
    '{path} limits what Codex may change, so sessions start in {mode} mode. To change this, choose a default mode in Settings › Permissions, or set permissions.mode.',
    '{path} 限制了 Codex 可以做的更改，因此会话以 {mode} 模式开始。如需更改，请在“设置 › 权限”中选择默认模式，或设置 permissions.mode。',
  ],
  'rules.unread': [
    '{path}, line {line}: Cairn reads only plain rules, and this may forbid something. Every command asks until it is written out as prefix_rule calls.',
    '{path} 第 {line} 行：Cairn 只能读取简单的规则，而此处可能禁止了某些命令。在改写为 prefix_rule 调用之前，每条命令都会先询问。',
  ],
  'agents.offIn': ['It is turned off in {path}.', '已在 {path} 中停用。'],
  'agents.memory': ['Read where it is, and never changed.', '在原处读取，从不修改。'],
  'hook.unsupportedGuard': [
    'Cairn cannot run the hook of type “{type}” in {path}, so it asks in its place. To stop this, turn the hook off in Settings.',
    'Cairn 无法运行 {path} 中类型为“{type}”的钩子，因此改为询问。如不需要，请在设置中停用该钩子。',
  ],
  'hook.woke': [
    'A {event} hook ({command}) has finished in the background, and objects: {detail}',
    '{event} 钩子（{command}）已在后台结束，并提出异议：{detail}',
  ],
} as const;
