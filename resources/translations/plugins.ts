export const pluginStrings = {
  'plugin.badName': [
    '{path}: "{name}" cannot be a plugin\'s name. Use up to 64 letters, digits, dots, - and _.',
    '{path}：“{name}”不能用作插件名称。请使用最多 64 个英文字母、数字、点、- 和 _。',
  ],
  'plugin.outside': [
    '{path} leads out of {root}. A plugin may name and link only what is inside it.',
    '{path} 指向 {root} 之外。插件只能引用或链接其内部的内容。',
  ],
  'plugin.missing': [
    'A plugin needs {path}, which is not there. Correct its manifest, or install it again.',
    '插件需要 {path}，但它不存在。请修正插件清单，或重新安装。',
  ],
  'plugin.tooMany': [
    '{path} holds more than {limit} plugins, so none of them is loaded. Remove some.',
    '{path} 中的插件超过 {limit} 个，因此均未加载。请移除一部分。',
  ],
  'plugin.tooLarge': [
    'This has more than {files} files or {megabytes} MB, too much for a plugin. Leave out what it does not need.',
    '内容超过 {files} 个文件或 {megabytes} MB，超出插件的上限。请去掉不需要的部分。',
  ],
  'plugin.timedOut': [
    'The plugin {name} gave no answer in {seconds} s, and was stopped.',
    '插件 {name} 在 {seconds} 秒内没有响应，已被停止。',
  ],
  'plugin.ended': [
    'The plugin {name} was ended before it answered. It starts again on its next use.',
    '插件 {name} 在响应之前已被结束。下次使用时会重新启动。',
  ],
  'plugin.crashed': [
    'The code of the plugin {name} has failed: {detail}',
    '插件 {name} 的代码出错：{detail}',
  ],
  'plugin.outOfMemory': [
    'The plugin {name} used more than {limit} MB of memory, and was stopped.',
    '插件 {name} 占用的内存超过 {limit} MB，已被停止。',
  ],
  'plugin.answerTooLarge': [
    'The plugin {name} gave an answer of over {limit} MB. Have it write a file instead.',
    '插件 {name} 返回的内容超过 {limit} MB。请让它改为写入文件。',
  ],
  'plugin.changed': [
    'The plugin {name} has changed since the folder was trusted. It runs once the folder is trusted again.',
    '插件 {name} 在文件夹被信任后发生了更改。再次信任该文件夹后才会运行。',
  ],
  'plugin.tooManyTools': [
    'The plugin {name} has more than {limit} tools. Split it, or remove some.',
    '插件 {name} 的工具超过 {limit} 个。请拆分插件，或移除一些工具。',
  ],
  'plugin.exportsNothing': [
    'The plugin {name} has no tools and no router. Its code should export a default object with "tools" or "route".',
    '插件 {name} 没有工具，也没有路由器。其代码应默认导出一个包含“tools”或“route”的对象。',
  ],
  'plugin.badTool': ['The tool {tool} is left out. {detail}', '工具 {tool} 未被加载。{detail}'],
  'plugin.projectRouter': [
    "Its router is not used: a project's plugin may not choose the model.",
    '其路由器不会被使用：项目的插件不能选择模型。',
  ],
  'plugin.routerUndeclared': [
    'Its router is not used until its manifest says "router": true.',
    '只有在插件清单中写明 "router": true 后，其路由器才会被使用。',
  ],
  'plugin.fromClaude': ['Installed by Claude Code.', '由 Claude Code 安装。'],
  'plugin.version': ['Version {version}', '版本 {version}'],
  'plugin.notRemovable': [
    '{name} belongs to Cairn, to Claude Code or to the project, and cannot be removed here. Disable it instead.',
    '{name} 属于 Cairn、Claude Code 或项目，无法在此移除。请改为停用它。',
  ],
  'plugin.unknown': [
    'No plugin is named "{name}". There are: {names}.',
    '没有名为“{name}”的插件。现有：{names}。',
  ],
  'route.plugin': ['Routed to {model} by a plugin', '已由插件指定 {model}'],
  'route.pluginFailed': [
    'The router of the plugin {name} failed ({detail}), so the usual routing applies.',
    '插件 {name} 的路由器出错（{detail}），改用常规路由。',
  ],

  'plugin.badSource': [
    '"{source}" is neither a folder nor a git URL such as https://example.com/team/plugin.git.',
    '“{source}”既不是文件夹，也不是 https://example.com/team/plugin.git 这样的 git 地址。',
  ],
  'plugin.badRef': [
    '"{ref}" is not the name of a branch, a tag or a commit.',
    '“{ref}”不是分支、标签或提交的名称。',
  ],
  'plugin.gitFailed': [
    'Git could not fetch {source}. Check the address and the ref, and that git reaches it without asking for a password. {detail}',
    'git 无法获取 {source}。请检查地址和引用，并确认 git 无需询问密码即可访问。{detail}',
  ],
  'plugin.noSubfolder': ['The source has no folder {folder}.', '来源中没有文件夹 {folder}。'],
  'plugin.notInMarketplace': [
    'The marketplace has no plugin named "{name}". It has: {names}.',
    '该插件市场中没有名为“{name}”的插件。现有：{names}。',
  ],
  'plugin.entryUnsupported': [
    'The marketplace gives {name} a source that Cairn does not install from. Download it, and install its folder.',
    'Cairn 不支持从插件市场为 {name} 指定的来源安装。请先下载，再安装其文件夹。',
  ],
  'plugin.faulty': ['Nothing was installed. {detail}', '未安装任何内容。{detail}'],
  'plugin.empty': [
    '{name} has no code, skills, commands, agents, hooks or servers. If the plugin is in a subfolder, name that.',
    '{name} 不含代码、技能、命令、智能体、钩子或服务器。如果插件位于子文件夹中，请指定该文件夹。',
  ],
  'plugin.nameTaken': [
    'Your own plugin at {path} is named {name} too, and would hide this one. Rename or remove it first.',
    '你在 {path} 的插件也叫 {name}，会遮蔽此插件。请先将其重命名或移除。',
  ],
  'plugin.installed': ['Installed {name}.', '已安装 {name}。'],
  'plugin.updated': ['Updated {name}.', '已更新 {name}。'],
  'plugin.unchanged': ['{name} has nothing new, so it stays as it is.', '{name} 没有新内容，因此保持不变。'],
  'plugin.oldCopy': ['The old copy, with your changes, is in {path}', '旧副本及你的改动保存在 {path}'],
  'plugin.removing': [
    'Its folder goes to the trash, with its data and your changes.',
    '其文件夹将连同其中的数据和你的改动一起移到回收站。',
  ],
  'plugin.lostPart': ['Its “{name}” is not used. {detail}', '其中的“{name}”不会生效。{detail}'],

  'cli.plugins.choose': [
    'This is a marketplace. Choose one of its plugins with --plugin NAME:',
    '这是一个插件市场。请用 --plugin NAME 选择其中一个插件：',
  ],
  'cli.plugins.enabled': ['Enabled {name}.', '已启用 {name}。'],
  'cli.plugins.disabled': ['Disabled {name}.', '已停用 {name}。'],
  'cli.plugins.removed': [
    'Removed {name}. Its folder is in the trash.',
    '已移除 {name}。其文件夹已移到回收站。',
  ],
  'cli.help.plugins': ['manage plugins', '管理插件'],
  'cli.help.plugins.list': ['list the plugins that apply in this folder', '列出适用于此文件夹的插件'],
  'cli.help.plugins.install': ['install or update a plugin', '安装或更新插件'],
  'cli.help.plugins.enable': ['turn a plugin on', '启用插件'],
  'cli.help.plugins.disable': ['turn a plugin off', '停用插件'],
  'cli.help.plugins.remove': [
    'put an installed plugin, or your own, in the trash',
    '将已安装的插件或你自己的插件移入回收站',
  ],
  'cli.help.plugins.name': ["the plugin's name", '插件的名称'],
  'cli.help.plugins.source': ['NAME@MARKETPLACE, a folder or a git URL', '名称@插件市场、文件夹或 git 地址'],
  'cli.help.plugins.ref': ['a branch, a tag or a commit', '分支、标签或提交'],
  'cli.help.plugins.folder': ['the subfolder that holds the plugin', '插件所在的子文件夹'],
  'cli.help.plugins.plugin': ["which of a marketplace's plugins", '插件市场中的哪个插件'],
} as const;
