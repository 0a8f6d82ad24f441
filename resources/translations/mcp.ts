/** `{printed}` is the end of what a server's program printed, on lines of its own, or nothing. */
export const mcpStrings = {
  'mcp.tool': ['{server}: {tool}', '{server}：{tool}'],
  'mcp.listResources': ['{server}: list resources', '{server}：列出资源'],
  'mcp.readResource': ['{server}: read resource', '{server}：读取资源'],
  'mcp.prompt': ['A prompt of the MCP server {name}', 'MCP 服务器 {name} 的提示词'],

  'mcp.offInFile': ['It is turned off in {path}.', '已在 {path} 中关闭。'],
  'mcp.unsetVariable': [
    '{path}, line {line}: the variable {variable} is not set. Set it before you start Cairn, or write the value in the file.',
    '{path} 第 {line} 行：变量 {variable} 未设置。请在启动 Cairn 前设置，或把值直接写入文件。',
  ],
  'mcp.inputVariable': [
    '{path}, line {line}: only VS Code can ask for {variable}. Write the value, or a variable that holds it, in its place.',
    '{path} 第 {line} 行：只有 VS Code 能询问 {variable}。请改写为实际的值，或保存该值的变量。',
  ],
  'mcp.privateVariable': [
    "{path}, line {line}: {variable} holds a model provider's key, which a project's server cannot have. To give it one, define the server in your own settings.",
    '{path} 第 {line} 行：{variable} 含有模型提供商的密钥，项目中的服务器不能使用。如需提供，请在你自己的设置中定义该服务器。',
  ],

  'mcp.noCommand': [
    'The MCP server {name} could not run "{command}". Install it or give its full path, and put its arguments under "args".{printed}',
    'MCP 服务器 {name} 无法运行“{command}”。请安装它或填写完整路径，并把参数写在“args”下。{printed}',
  ],
  'mcp.noFolder': [
    'The MCP server {name} is to run in {path}, which is not a folder. Correct its "cwd".',
    'MCP 服务器 {name} 的工作目录 {path} 不是文件夹。请更正其“cwd”。',
  ],
  'mcp.exited': [
    'The MCP server {name} exited ({code}). If it does so again, check its command and settings.{printed}',
    'MCP 服务器 {name} 已退出（{code}）。如果再次发生，请检查其命令和设置。{printed}',
  ],
  'mcp.startTimeout': [
    'The MCP server {name} did not answer within {seconds} s of its start. Check its definition, or raise its "startup_timeout_sec".{printed}',
    'MCP 服务器 {name} 启动后 {seconds} 秒内没有响应。请检查其定义，或调大“startup_timeout_sec”。{printed}',
  ],
  'mcp.timeout': [
    'The MCP server {name} gave no answer and no progress for {seconds} s. If it needs longer, raise its "tool_timeout_sec".{printed}',
    'MCP 服务器 {name} 在 {seconds} 秒内没有响应，也没有进度。如需更长时间，请调大“tool_timeout_sec”。{printed}',
  ],
  'mcp.tooLarge': [
    'The MCP server {name} sent a message of over {limit} MB, and was disconnected. Ask it for less at a time.',
    'MCP 服务器 {name} 发送的消息超过 {limit} MB，连接已断开。请减少单次请求的内容。',
  ],
  'mcp.unreachable': [
    'The MCP server {name} could not be reached ({detail}). Check its address, and that it is running.',
    '无法连接 MCP 服务器 {name}（{detail}）。请检查地址，并确认它正在运行。',
  ],
  'mcp.httpStatus': [
    'The MCP server {name} answered with HTTP {status}. Check its address and headers. {detail}',
    'MCP 服务器 {name} 返回了 HTTP {status}。请检查其地址和请求头。{detail}',
  ],
  'mcp.notMcp': [
    'The address of the MCP server {name} does not answer in MCP. Check its path, which often ends in /mcp.',
    'MCP 服务器 {name} 的地址没有按 MCP 协议响应。请检查路径，它通常以 /mcp 结尾。',
  ],
  'mcp.disconnected': [
    'The connection to the MCP server {name} was lost. Its next use connects again.{printed}',
    '与 MCP 服务器 {name} 的连接已断开。下次使用时会重新连接。{printed}',
  ],
  'mcp.sessionGone': [
    'The MCP server {name} keeps forgetting its session. Try again, or check the server.',
    'MCP 服务器 {name} 反复丢失会话。请重试，或检查该服务器。',
  ],
  'mcp.stopped': [
    'The MCP server {name} was stopped, because it was restarted, changed or turned off. See /mcp.',
    'MCP 服务器 {name} 因重启、更改或关闭而停止。请查看 /mcp。',
  ],
  'mcp.refused': [
    'The MCP server {name} answered with an error: {detail}',
    'MCP 服务器 {name} 返回了错误：{detail}',
  ],
  'mcp.failed': ['The MCP server {name} failed: {detail}', 'MCP 服务器 {name} 出错：{detail}'],

  'mcp.needsSignIn': [
    'The MCP server {name} needs a sign-in. Sign in from Settings, or run: cairn mcp login "{name}"',
    'MCP 服务器 {name} 需要登录。请在设置中登录，或运行：cairn mcp login "{name}"',
  ],
  'mcp.needsSignIn.inWindow': [
    'The MCP server {name} needs a sign-in. Sign in from Settings.',
    'MCP 服务器 {name} 需要登录。请在设置中登录。',
  ],
  'mcp.badCredentials': [
    'The MCP server {name} refused the credentials in its definition. Check that they are right and have not expired.',
    'MCP 服务器 {name} 拒绝了其定义中的凭据。请确认凭据正确且未过期。',
  ],
  'mcp.noSignIn': [
    'The MCP server {name} has no sign-in. That is for an HTTP server with no Authorization header.',
    'MCP 服务器 {name} 无需登录。登录仅适用于未设置 Authorization 请求头的 HTTP 服务器。',
  ],
  'mcp.noBrowser': [
    'No browser can be opened from here. On the machine where Cairn runs, run: cairn mcp login "{name}"',
    '此处无法打开浏览器。请在运行 Cairn 的机器上运行：cairn mcp login "{name}"',
  ],
  'mcp.signInFailed': [
    'Signing in to {name} failed: {detail}. If it wants a key or a registered client, give it "headers" or "oauth".',
    '登录 {name} 失败：{detail}。如果它需要密钥或已注册的客户端，请为其设置“headers”或“oauth”。',
  ],
  'mcp.signInDenied': [
    '{name} did not grant access. Sign in again to retry.',
    '{name} 未授予访问权限。可重新登录再试。',
  ],
  'mcp.signInAddress': [
    '{name} wants its sign-in to go through {url}, which is not HTTPS. Tell whoever runs the server.',
    '{name} 要求通过 {url} 登录，但它不是 HTTPS 地址。请告知该服务器的维护者。',
  ],
  'mcp.signInPort': [
    'The sign-in needs port {port}, which is taken. Close what uses it, or change "callbackPort".',
    '登录需要端口 {port}，但它已被占用。请关闭占用它的程序，或更改“callbackPort”。',
  ],
  'mcp.signInTimeout': [
    'The sign-in was not finished within {minutes} minutes. Start it again.',
    '登录未在 {minutes} 分钟内完成。请重新开始。',
  ],
  'mcp.signInReplaced': ['Another sign-in has taken the place of this one.', '此次登录已被新的登录取代。'],
  'mcp.page.done': ['You can close this page and go back to Cairn.', '你可以关闭此页面并返回 Cairn。'],
  'mcp.page.stray': [
    'This is not the sign-in that Cairn is waiting for. Start again from Cairn.',
    '这不是 Cairn 正在等待的登录。请从 Cairn 重新开始。',
  ],

  'mcp.noSuchPrompt': [
    'There is no /{command}. The prompts of {name} are: {names}.',
    '没有 /{command}。{name} 的提示词有：{names}。',
  ],
  'mcp.noPrompts': ['There is no /{command}: {name} has no prompts.', '没有 /{command}：{name} 没有提示词。'],
  'mcp.promptArgument': [
    '/{command} needs a value for {argument}. Write: /{command} {usage}',
    '/{command} 需要 {argument} 的值。用法：/{command} {usage}',
  ],
  'mcp.emptyPrompt': ['{name} gave no text for /{command}.', '{name} 没有为 /{command} 返回任何文本。'],

  'mcp.add.tooLong': [
    'That is over {limit} characters. Paste only the part with the servers.',
    '内容超过 {limit} 个字符。请只粘贴服务器部分。',
  ],
  'mcp.add.notJson': [
    'That is not JSON (line {line}: {detail}). Paste the block that starts with "mcpServers".',
    '内容不是 JSON（第 {line} 行：{detail}）。请粘贴以“mcpServers”开头的那一段。',
  ],
  'mcp.edit.label': ['Settings of {name}', '{name} 的设置'],
  'mcp.edit.hint': [
    'Leave a [hidden …] value as it is to keep it, or type over it to replace it.',
    '保留 [hidden …] 即沿用原值，覆盖它即可替换。',
  ],
  'mcp.edit.unknownHidden': [
    'Nothing was saved: {mark} no longer stands for a value of "{field}". Type the value, or cancel and edit again.',
    '未保存任何内容：{mark} 已不再对应“{field}”中的值。请输入该值，或取消后重新编辑。',
  ],
  'mcp.edit.moved': [
    'The address changes from {from} to {to}. Send this server’s saved keys and headers there? If not, delete them above.',
    '地址将从 {from} 改为 {to}。要把此服务器已保存的密钥和请求头发送到新地址吗？如果不要，请在上方删除它们。',
  ],
  'mcp.removed': [
    '{name} was removed. You can undo that until Cairn quits.',
    '已移除 {name}。退出 Cairn 之前都可以撤销。',
  ],
  'mcp.restore.taken': [
    'Another server is now named {name}. Rename that one in {path}, then undo.',
    '现在已有另一个名为 {name} 的服务器。请先在 {path} 中为它改名，再撤销。',
  ],
  'mcp.add.none': [
    'There is no server in that. Paste the block that starts with "mcpServers".',
    '其中没有服务器。请粘贴以“mcpServers”开头的那一段。',
  ],
  'mcp.add.noName': [
    'The server needs a name. Put one before it, in quotes and with a colon: "docs":',
    '服务器需要名称。请在前面加上带引号和冒号的名称，例如 "docs":',
  ],
  'mcp.add.invalid': [
    'Nothing was saved. Correct {field}: {detail}.',
    '未保存任何内容。请更正 {field}：{detail}。',
  ],
  'mcp.add.taken': [
    'Nothing was added: {path} has another server named {name}. Edit that one, or rename this one.',
    '未添加任何内容：{path} 中已有另一个名为 {name} 的服务器。请编辑它，或为新服务器改名。',
  ],

  'cli.help.mcp': ['work with MCP servers', '管理 MCP 服务器'],
  'cli.help.mcpLogin': ['sign in to an MCP server', '登录 MCP 服务器'],
  'cli.help.mcpName': ["the server's name", '服务器名称'],
  'cli.mcp.unknown': [
    'No MCP server is named {name}. These are: {names}.',
    '没有名为 {name} 的 MCP 服务器。现有：{names}。',
  ],
  'cli.mcp.none': [
    'No MCP server is set up here. Add one under "mcpServers" in {path}.',
    '此处未设置 MCP 服务器。请在 {path} 的“mcpServers”下添加。',
  ],
  'cli.mcp.waiting': [
    '{name} belongs to this folder, which is not trusted. Add --trust to use it.',
    '{name} 属于此文件夹，而该文件夹尚未被信任。加上 --trust 即可使用。',
  ],
  'cli.mcp.off': ['{name} is turned off. Turn it on first.', '{name} 已关闭。请先启用。'],
  'cli.mcp.open': ['Open this address in a browser on this machine:', '请在本机浏览器中打开此地址：'],
  'cli.mcp.signedIn': ['Signed in to {name}.', '已登录 {name}。'],
} as const;
