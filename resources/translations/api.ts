export const apiStrings = {
  'api.help.host': [
    'the address to listen on, such as 0.0.0.0 (default 127.0.0.1)',
    '监听地址，例如 0.0.0.0（默认 127.0.0.1）',
  ],
  'api.help.allowHost': [
    "a name that this server is reached by, such as a proxy's (repeatable)",
    '访问本服务器所用的主机名，例如代理的域名（可重复）',
  ],
  'api.exposed': [
    'Listening on {host} without encryption. Whoever sees the token can run commands here. Prefer an SSH tunnel or a TLS proxy.',
    '正在 {host} 上以未加密方式监听。任何看到令牌的人都能在本机运行命令。建议改用 SSH 隧道或 TLS 代理。',
  ],
  'api.badAddress': [
    "Cairn cannot listen on {host} ({detail}). Choose one of this machine's own addresses.",
    'Cairn 无法监听 {host}（{detail}）。请选择本机自己的地址。',
  ],
  'api.badHostName': [
    '“{name}” is no host name. Give --allow-host one such as cairn.example.com.',
    '“{name}”不是主机名。请给 --allow-host 传入类似 cairn.example.com 的名称。',
  ],
  'api.badToken': [
    'CAIRN_SERVE_TOKEN must be 24 to 512 ASCII characters with no spaces. Make one with “openssl rand -hex 32”.',
    'CAIRN_SERVE_TOKEN 必须是 24 到 512 个不含空格的 ASCII 字符。可用“openssl rand -hex 32”生成。',
  ],

  'api.noToken': [
    "The token is missing or wrong. Send the one in the server's URL as “Authorization: Bearer TOKEN”.",
    '令牌缺失或有误。请以“Authorization: Bearer 令牌”发送服务器网址中的令牌。',
  ],
  'api.foreign': [
    "This request's Host or Origin is not one of this server's names. Allow the name in the Remote settings, or with --allow-host.",
    '此请求的 Host 或 Origin 不是本服务器的名称。请在“远程”设置中或用 --allow-host 允许该名称。',
  ],
  'api.noRoute': [
    'There is nothing at this path. /api/openapi.json lists the routes.',
    '此路径不存在。/api/openapi.json 列出了所有路由。',
  ],
  'api.badMethod': ['This path takes only {methods}.', '此路径只接受 {methods}。'],
  'api.tooLarge': [
    'The body is larger than {megabytes} MB. Send less, or put the text in a file.',
    '请求体超过 {megabytes} MB。请减少内容，或把文本放入文件。',
  ],
  'api.notJson': ['The body is not JSON in UTF-8 ({detail}).', '请求体不是 UTF-8 编码的 JSON（{detail}）。'],
  'api.badSeq': [
    "Resume after a number from 0 to {seq}, which is this session's latest event.",
    '续传序号应在 0 到 {seq}（本会话的最新事件）之间。',
  ],
  'api.notPending': [
    'Nothing with this id waits for an answer. It has been answered, has expired, or its turn has ended.',
    '没有等待回答的此 ID 请求。它已被回答、已过期，或其所在轮次已结束。',
  ],
} as const;
