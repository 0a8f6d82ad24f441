export const languageServerStrings = {
  'tool.lsp': ['Ask the language server', '询问语言服务器'],
  'reason.startsServer': [
    "This starts a language server, which can run this project's code, now and after later edits.",
    '这会启动语言服务器，它可能运行此项目的代码，之后的编辑也会触发。',
  ],
  'lsp.notFound': [
    '{command} is not on the PATH or in node_modules/.bin. Install it to use this server.',
    '在 PATH 和 node_modules/.bin 中找不到 {command}。安装后即可使用此服务器。',
  ],
  'lsp.asksFirst': [
    "It can run a project's code, so it asks before it first starts in a folder that you have not trusted.",
    '它可能运行项目的代码，因此在未信任的文件夹中首次启动前会先询问。',
  ],
  'lsp.failed': [
    'The language server {name} has failed ({detail}). If that happens again, check its command in a terminal.',
    '语言服务器 {name} 出错（{detail}）。如再次发生，请在终端中检查其命令。',
  ],
  'lsp.stopped': [
    'The language server {name} was stopped. It starts again on its next use.',
    '语言服务器 {name} 已停止。下次使用时会重新启动。',
  ],
  'lsp.refused': [
    'The language server {name} could not answer {method}: {detail}',
    '语言服务器 {name} 无法响应 {method}：{detail}',
  ],
  'lsp.timedOut': [
    'The language server {name} gave no answer in {seconds} s. It may still be reading the project, so try again later.',
    '语言服务器 {name} 在 {seconds} 秒内没有响应。它可能仍在读取项目，请稍后重试。',
  ],
} as const;
