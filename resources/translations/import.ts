export const AGENT_NAMES = { claude: 'Claude Code', codex: 'Codex' } as const;

export const importStrings = {
  'settings.import': ['Import', '导入'],
  'palette.import': ['Settings: Import from Claude Code or Codex', '设置：从 Claude Code 或 Codex 导入'],
  'import.help': ['Bring in your work from Claude Code and Codex', '导入你在 Claude Code 和 Codex 中的工作'],
  'import.help.from': ['Only from this agent: claude or codex', '只从这个代理导入：claude 或 codex'],
  'import.help.yes': ['Import without asking', '直接导入，不再询问'],

  'import.intro': [
    'Bring in your work from Claude Code and Codex. Their files are only read, and never changed.',
    '导入你在 Claude Code 和 Codex 中的工作。它们的文件只会被读取，不会被更改。',
  ],
  'import.looking': ['Looking for Claude Code and Codex…', '正在查找 Claude Code 和 Codex…'],
  'import.none': ['Nothing of {agent} was found on this computer.', '这台电脑上没有找到 {agent} 的内容。'],
  'import.or': [' or ', ' 或 '],
  'import.and': [' and ', ' 和 '],
  'import.comma': [', ', '、'],

  'import.offer': ['Found your work in {agent}', '发现了你在 {agent} 中的工作'],
  'import.offer.sessions': ['{count} {count|session|sessions} to import', '{count} 个会话可导入'],
  'import.offer.providers': ['{count} {count|provider|providers} to add', '{count} 个服务商可添加'],
  'import.offer.works': ['{count} {count|thing works|things work} already', '{count} 项已可直接使用'],
  'import.offer.lost': ['{count} will not', '{count} 项不会生效'],
  'import.offer.onlyLost': ['{count} {count|setting|settings} will not apply', '{count} 项设置不会生效'],
  'import.offer.review': ['Review…', '查看…'],

  'import.sessions': ['Sessions', '会话'],
  'import.sessions.new': ['{count} new', '{count} 个新会话'],
  'import.sessions.changed': ['{count} changed since the last import', '{count} 个在上次导入后有变化'],
  'import.sessions.imported': ['{count} already imported', '{count} 个已导入'],
  'import.provider': ['Provider {name}', '服务商 {name}'],
  'import.provider.variable': ['key from the variable {name}', '密钥取自变量 {name}'],
  'import.provider.headers': ['headers: {names}', '请求头：{names}'],
  'import.provider.there': ['Added before', '此前已添加'],
  'import.provider.add': ['Add', '添加'],
  'import.provider.unusable': [
    'Cannot be added: it needs a plain name, an http or https base_url, and a wire_api of responses or chat.',
    '无法添加：它需要普通的名称、http 或 https 的 base_url，且 wire_api 须为 responses 或 chat。',
  ],
  'import.provider.key': [
    'Cairn copies no key or sign-in. Enter the key in Settings › Models.',
    'Cairn 不会复制密钥或登录信息。请在“设置 › 模型”中输入密钥。',
  ],
  'import.provider.field': ['Not carried over.', '不会导入。'],
  'import.provider.unset': ['Left out, because its variable is not set.', '其变量未设置，因此不会导入。'],

  'import.works': ['Works already, with nothing to import', '无需导入，已可直接使用'],
  'import.waits': ['Waits until you trust the folder or sign in', '信任文件夹或登录后生效'],
  'import.lost': ['Will not work as written', '不会按原样生效'],

  'import.start': ['Import', '导入'],
  'import.confirm': ['{detail}. Go ahead? [y/N] ', '{detail}。继续吗？[y/N] '],
  'import.declined': ['Nothing was imported.', '未导入任何内容。'],
  'import.needsYes': [
    'Nothing was imported. To import the sessions and providers above, add --yes.',
    '尚未导入任何内容。要导入上面的会话和服务商，请加上 --yes。',
  ],
  'import.busy': ['An import is running. Wait for it, or cancel it.', '正在导入。请等待完成，或将其取消。'],
  'import.waiting': ['Waiting for another import to finish…', '正在等待另一次导入完成…'],
  'import.starting': ['Starting…', '正在开始…'],
  'import.progress': ['Importing {done} of {total}…', '正在导入 {done} / {total}…'],

  'import.done.nothing': ['There is nothing new to import.', '没有需要导入的新内容。'],
  'import.done.added': ['Imported {count} {count|session|sessions}.', '已导入 {count} 个会话。'],
  'import.done.grown': [
    'Added new turns to {count} {count|session|sessions}.',
    '已为 {count} 个会话补上新的轮次。',
  ],
  'import.done.split': [
    '{count} {count|session has|sessions have} gone on in two ways, so both versions are in the list.',
    '{count} 个会话出现了两种不同的后续，两个版本都已保留在列表中。',
  ],
  'import.done.providers': ['Added to your providers: {names}.', '已添加服务商：{names}。'],
  'import.done.damaged': [
    '{count} damaged {count|line was|lines were} left out.',
    '跳过了 {count} 行已损坏的内容。',
  ],
  'import.done.failed': [
    '{count} could not be imported, and will be tried again next time.',
    '{count} 项未能导入，下次会再试。',
  ],
  'import.done.cancelled': ['Cancelled. Import again for the rest.', '已取消。再次导入即可完成其余部分。'],

  'import.mark': ['Imported from {agent} up to here', '以上内容导入自 {agent}'],
  'import.markNoFolder': [
    'Imported from {agent} up to here, without its folder, which is gone: {path}',
    '以上内容导入自 {agent}。原文件夹已不存在：{path}',
  ],
  'import.filesStay': [
    'Cairn cannot put back what the imported turns did to your files. Those changes stay.',
    'Cairn 无法恢复导入的轮次对文件所做的更改，这些更改会保留。',
  ],
} as const;
