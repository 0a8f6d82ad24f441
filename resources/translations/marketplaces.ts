export const marketplaceStrings = {
  'market.title': ['Marketplaces', '插件市场'],
  'market.empty': [
    'A marketplace is a list of plugins to choose from. Add one to browse it here.',
    '插件市场是一份可供挑选的插件列表。添加后即可在这里浏览。',
  ],
  'market.source': ['Add a marketplace', '添加插件市场'],
  'market.example': ['anthropics/skills', 'anthropics/skills'],
  'market.hint': [
    "GitHub's owner/name, a git address, or a folder. Nothing is installed until you choose it.",
    'GitHub 的“所有者/名称”、git 地址或文件夹。在你选择之前不会安装任何内容。',
  ],
  'market.add': ['Add', '添加'],
  'market.adding': ['Adding…', '正在添加…'],
  'market.refresh': ['Refresh', '刷新'],
  'market.refreshing': ['Refreshing…', '正在刷新…'],
  'market.count': ['{count} {count|plugin|plugins}', '{count} 个插件'],
  'market.fromClaude': ['From Claude Code', '来自 Claude Code'],
  'market.search': ['Search {count} {count|plugin|plugins}', '搜索 {count} 个插件'],
  'market.offers': ['Plugins to install', '可安装的插件'],
  'market.noMatch': ['No plugin matches.', '没有匹配的插件。'],
  'market.more': ['Show more ({count} left)', '显示更多（还有 {count} 个）'],
  'market.update': ['Update', '更新'],
  'market.updating': ['Updating…', '正在更新…'],
  'market.state.installed': ['Installed', '已安装'],
  'market.state.claude': ['Installed by Claude Code', '已由 Claude Code 安装'],
  'market.state.unsupported': ['Source not supported', '不支持其来源'],
  'market.state.connectors': ['Only for ChatGPT', '仅适用于 ChatGPT'],
  'market.added': [
    'Added {name}, with {count} {count|plugin|plugins}.',
    '已添加 {name}，共 {count} 个插件。',
  ],
  'market.refreshed': [
    '{name} is up to date, with {count} {count|plugin|plugins}.',
    '{name} 已是最新，共 {count} 个插件。',
  ],
  'market.removed': [
    'Removed {name}. The plugins that you installed from it stay.',
    '已移除 {name}。从中安装的插件仍会保留。',
  ],

  'market.notDownloaded': [
    '{source} did not give a marketplace’s list ({detail}). Check that it is the public address of the raw file, or add its repository instead.',
    '{source} 没有返回插件市场的列表（{detail}）。请确认它是原始文件的公开地址，或改为添加其仓库。',
  ],
  'market.none': [
    '{source} is no marketplace: it has no marketplace.json that lists plugins. If it is one plugin, install it instead.',
    '{source} 不是插件市场：其中没有列出插件的 marketplace.json。如果它是单个插件，请直接安装。',
  ],
  'market.gone': [
    'The marketplace {name} lists nothing at {path}. Refresh it, or remove it and add it again.',
    '在 {path} 找不到插件市场 {name} 的列表。请刷新，或移除后重新添加。',
  ],
  'market.unknown': [
    'No marketplace is named "{name}". Add it first.',
    '没有名为“{name}”的插件市场。请先添加。',
  ],
  'market.badName': [
    '"{name}" cannot be a marketplace\'s name. Its marketplace.json should give one of up to 64 letters, digits, dots, - and _.',
    '“{name}”不能用作插件市场的名称。其 marketplace.json 中的名称应由最多 64 个英文字母、数字、点、- 和 _ 组成。',
  ],
  'market.nameTaken': [
    'You already have a marketplace named {name}, from {source}. Remove that one first.',
    '你已有一个名为 {name} 的插件市场，来自 {source}。请先将其移除。',
  ],
  'market.claudes': [
    'Claude Code keeps the marketplace {name}. Refresh or remove it there.',
    '插件市场 {name} 由 Claude Code 管理。请在那里刷新或移除。',
  ],
  'market.full': [
    'You have {limit} marketplaces, which is the most. Remove one first.',
    '插件市场已达上限 {limit} 个。请先移除一个。',
  ],
  'market.tooMany': [
    '{path} lists more than {limit} plugins. Split it.',
    '{path} 列出的插件超过 {limit} 个。请将其拆分。',
  ],
  'plugin.noGit': [
    'Downloading {source} needs git, which is not installed. Get it from git-scm.com, or download the files yourself and give their folder.',
    '下载 {source} 需要 git，但它尚未安装。请从 git-scm.com 安装，或自行下载文件后填写其文件夹。',
  ],
  'plugin.connectorsOnly': [
    '{name} is only a connector that ChatGPT hosts, so Cairn cannot use it. Add the service as an MCP server, if it has one.',
    '{name} 只是由 ChatGPT 托管的连接器，Cairn 无法使用。如果该服务提供 MCP 服务器，请改为添加它。',
  ],
  'plugin.fromElsewhere': [
    'Another plugin named {name} is installed ({other}). Remove it first.',
    '已安装另一个名为 {name} 的插件（{other}）。请先将其移除。',
  ],

  'plugin.review': [
    'Once it is installed, {name} does the following with your rights. Install it only if you trust its makers.',
    '安装后，{name} 将以你的权限执行以下操作。请仅在信任其作者时安装。',
  ],
  'plugin.review.code': ['Runs its own code', '运行它自己的代码'],
  'plugin.review.hook': ['Runs by itself, without asking (on {name})', '不经询问自动运行（在 {name} 时）'],
  'plugin.review.SessionStart': ['Runs by itself when a session starts', '会话开始时自动运行'],
  'plugin.review.SessionEnd': ['Runs by itself when a session ends', '会话结束时自动运行'],
  'plugin.review.UserPromptSubmit': ['Runs by itself when you send a message', '你发送消息时自动运行'],
  'plugin.review.PreToolUse': ['Runs by itself before the agent uses a tool', '智能体使用工具之前自动运行'],
  'plugin.review.PostToolUse': ['Runs by itself after the agent uses a tool', '智能体使用工具之后自动运行'],
  'plugin.review.Stop': ['Runs by itself when the agent has answered', '智能体回答完毕时自动运行'],
  'plugin.review.server': [
    'Starts a program that gives the agent tools ({name})',
    '启动一个为智能体提供工具的程序（{name}）',
  ],
  'plugin.review.service': [
    'Connects to a service that gives the agent tools ({name})',
    '连接一个为智能体提供工具的服务（{name}）',
  ],
  'plugin.review.languageServer': [
    'Starts a program that checks your code ({name})',
    '启动一个检查代码的程序（{name}）',
  ],
  'plugin.review.namesake': [
    'You already have a plugin named {name}, from another place. This one replaces it and takes over its data.',
    '你已有一个来自别处、同名为 {name} 的插件。此插件将取代它，并接管其数据。',
  ],
  'plugin.review.overwritten': [
    'Your copy of {count|this file|these files} may hold changes that the update replaces. The old copy goes to the trash.',
    '你的副本中以下 {count} 个文件可能含有改动，更新会将其替换。旧副本将移到回收站。',
  ],
  'plugin.review.replace': ['Replace', '替换'],
  'plugin.review.accept': ['Install and turn on', '安装并启用'],

  'cli.plugins.confirm': ['Install it? [y/N] ', '要安装吗？[y/N] '],
  'cli.plugins.notInstalled': [
    'Nothing was installed. To agree without a question, add --yes.',
    '未安装任何内容。如要不经询问直接同意，请加上 --yes。',
  ],
  'cli.plugins.noMarketplaces': [
    'You have no marketplaces. Add one with: cairn plugins marketplace add SOURCE',
    '你还没有插件市场。添加方法：cairn plugins marketplace add 来源',
  ],
  'cli.help.plugins.yes': [
    'install without asking about what it runs or replaces',
    '不询问其运行或替换的内容，直接安装',
  ],
  'cli.help.plugins.search': ["list your marketplaces' plugins", '列出插件市场中的插件'],
  'cli.help.plugins.words': ['words that its name or description must have', '名称或描述中须包含的词'],
  'cli.help.market': ['manage marketplaces', '管理插件市场'],
  'cli.help.market.list': ["list yours, and Claude Code's", '列出你的以及 Claude Code 的插件市场'],
  'cli.help.market.add': ['add a marketplace', '添加插件市场'],
  'cli.help.market.refresh': ['download its latest list', '下载其最新列表'],
  'cli.help.market.remove': [
    'remove it, and keep the plugins installed from it',
    '移除它，并保留从中安装的插件',
  ],
  'cli.help.market.source': [
    "GitHub's owner/name, a git URL or a folder",
    'GitHub 的“所有者/名称”、git 地址或文件夹',
  ],
  'cli.help.market.name': ["the marketplace's name", '插件市场的名称'],
} as const;
