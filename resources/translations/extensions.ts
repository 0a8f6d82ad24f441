export const extensionStrings = {
  'text.plain': ['{text}', '{text}'],
  'settings.mcp': ['MCP servers', 'MCP 服务器'],
  'settings.skills': ['Skills', '技能'],
  'settings.hooks': ['Hooks', '钩子'],
  'settings.plugins': ['Plugins', '插件'],
  'settings.tools': ['Tools', '工具'],

  'extensions.about.mcp': [
    'Servers give Cairn more tools. Each starts when it is first needed.',
    '服务器为 Cairn 提供更多工具，首次用到时才会启动。',
  ],
  'extensions.about.skills': [
    'Instructions that the model loads when they fit, or that you call with a slash.',
    '模型在需要时加载的说明，你也可以用斜杠调用。',
  ],
  'extensions.about.hooks': [
    'Your own commands, run at set points, such as before a tool.',
    '在特定时机（如调用工具之前）运行的自定义命令。',
  ],
  'extensions.about.plugins': [
    'A plugin bundles skills, commands, hooks, servers and tools.',
    '插件可打包技能、命令、钩子、服务器和工具。',
  ],
  'extensions.about.tools': [
    'Tools that depend on something outside Cairn.',
    '依赖 Cairn 之外的程序或服务的工具。',
  ],
  'extensions.inFolder': ['Shown for the folder “{name}”.', '以下适用于文件夹“{name}”。'],
  'extensions.unread': ['Files that could not be read', '无法读取的文件'],
  'extensions.changed': [
    '{name} has changed meanwhile, so nothing was done. Look at it again.',
    '{name} 已发生变化，因此未执行任何操作。请重新查看。',
  ],
  'extensions.provides': ['Provides {count} {count|item|items}', '提供 {count} 项'],
  'extensions.edit': ['Edit', '编辑'],

  'extensions.kind.mcp': ['MCP servers', 'MCP 服务器'],
  'extensions.kind.skill': ['Skills', '技能'],
  'extensions.kind.command': ['Commands', '命令'],
  'extensions.kind.agent': ['Subagents', '子代理'],
  'extensions.kind.hook': ['Hooks', '钩子'],
  'extensions.kind.plugin': ['Plugins', '插件'],
  'extensions.kind.lsp': ['Language servers', '语言服务器'],
  'extensions.kind.tool': ['Tools', '工具'],
  'extensions.kind.settings': ['Other agents’ settings', '其他代理的设置'],
  'extensions.kind.rules': ['Other agents’ rules', '其他代理的规则'],
  'extensions.kind.instructions': ['Instructions', '指令'],
  'extensions.kind.memory': ['Other agents’ memories', '其他代理的记忆'],

  'extensions.empty.mcp': [
    'No servers yet. Those in .mcp.json, and those of Claude Code and Codex, show here too.',
    '还没有服务器。.mcp.json 以及 Claude Code 和 Codex 中的服务器也会显示在这里。',
  ],
  'extensions.empty.skill': [
    'No skills. Add one as .cairn/skills/NAME/SKILL.md.',
    '没有技能。可添加 .cairn/skills/NAME/SKILL.md。',
  ],
  'extensions.empty.command': [
    'No commands. Add one as .cairn/commands/NAME.md.',
    '没有命令。可添加 .cairn/commands/NAME.md。',
  ],
  'extensions.empty.agent': [
    'No subagents. Add one as .cairn/agents/NAME.md.',
    '没有子代理。可添加 .cairn/agents/NAME.md。',
  ],
  'extensions.empty.hook': [
    'No hooks yet. Add them under hooks in config.yaml or .claude/settings.json, or ask Cairn with /extend-cairn.',
    '还没有钩子。可在 config.yaml 或 .claude/settings.json 的 hooks 下添加，或用 /extend-cairn 让 Cairn 来写。',
  ],
  'extensions.empty.plugin': ['No plugins yet.', '还没有插件。'],
  'extensions.empty.lsp': ['No language server was found.', '未找到语言服务器。'],
  'extensions.empty.tool': ['No such tools.', '没有此类工具。'],

  'extensions.status.ready': ['Ready', '就绪'],
  'extensions.status.idle': ['Starts when needed', '按需启动'],
  'extensions.status.starting': ['Starting', '正在启动'],
  'extensions.status.off': ['Off', '已停用'],
  'extensions.status.waiting': ['Waits for trust', '等待信任'],
  'extensions.status.signIn': ['Needs sign-in', '需要登录'],
  'extensions.status.unset': ['Not set up', '未设置'],
  'extensions.status.failed': ['Failed', '出错'],
  'extensions.status.partial': ['Partly works', '部分可用'],
  'extensions.status.unsupported': ['Not supported', '不支持'],
  'extensions.unhonoured': ['What does not work as written', '未按原样生效的部分'],

  'extensions.owner.built-in': ['Built in', '内置'],
  'extensions.owner.user': ['Yours', '个人'],
  'extensions.owner.project': ['Project', '项目'],

  'extensions.action.enable': ['Turn on', '启用'],
  'extensions.action.disable': ['Turn off', '停用'],
  'extensions.action.check': ['Check', '检查'],
  'extensions.signingIn': [
    'Finish signing in on the page that opens in your browser.',
    '请在浏览器打开的页面中完成登录。',
  ],
  'extensions.action.signIn': ['Sign in', '登录'],
  'extensions.action.cancelSignIn': ['Cancel sign-in', '取消登录'],
  'extensions.action.signOut': ['Sign out', '退出登录'],
  'extensions.action.remove': ['Remove', '移除'],
  'pluginForm.source': ['Install a plugin', '安装插件'],
  'pluginForm.example': ['A folder, or a git address', '文件夹或 git 地址'],
  'pluginForm.hint': [
    "A plugin's code and hooks run with your rights. Install only what you trust.",
    '插件的代码和钩子以你的权限运行。请只安装你信任的插件。',
  ],
  'pluginForm.install': ['Install', '安装'],
  'pluginForm.installing': ['Installing…', '正在安装…'],

  'searchForm.provider': ['Search the web with', '网页搜索服务'],
  'searchForm.vendor': ['Your model’s provider ({provider})', '模型的服务商（{provider}）'],
  'searchForm.url': ['Address of the SearXNG server', 'SearXNG 服务器地址'],
  'searchForm.key': ['Search API key', '搜索 API 密钥'],
  'searchForm.keyStored': [
    'A key is saved. Paste another to replace it.',
    '已保存密钥。粘贴新密钥即可替换。',
  ],
  'searchForm.keyVariable': ['The key comes from {name}.', '密钥来自 {name}。'],

  'mcpForm.label': ['Add a server', '添加服务器'],
  'mcpForm.hint': [
    "Paste the JSON from the server's instructions. Its command runs with your rights.",
    '粘贴服务器说明中的 JSON。其中的命令将以你的权限运行。',
  ],
  'mcpForm.add': ['Add', '添加'],
  'mcpForm.import': ['Import {count} from Claude Desktop', '从 Claude Desktop 导入 {count} 个'],
  'mcpForm.skipped': ['These were not imported: {names}', '以下服务器未导入：{names}'],
} as const;
