export const modelStrings = {
  'model.noProvider': [
    'No API key is set. Add one in Settings, run "cairn login", or set CAIRN_API_KEY. (The command line cannot read keys that the desktop app encrypted.)',
    '尚未设置 API 密钥。请在“设置”中添加、运行“cairn login”，或设置 CAIRN_API_KEY。（命令行无法读取桌面应用加密保存的密钥。）',
  ],
  'model.noKey': [
    'No API key is set for {url}. Add one in Settings, run "cairn login", or set CAIRN_API_KEY. (The command line cannot read keys that the desktop app encrypted.)',
    '尚未为 {url} 设置 API 密钥。请在“设置”中添加、运行“cairn login”，或设置 CAIRN_API_KEY。（命令行无法读取桌面应用加密保存的密钥。）',
  ],
  'model.noModel': [
    'No model is chosen for {url}. Pick one in Settings, pass --model, or set CAIRN_MODEL.',
    '尚未为 {url} 选择模型。请在“设置”中选择、传入 --model，或设置 CAIRN_MODEL。',
  ],
  'model.unknownProvider': [
    'There is no provider named "{name}". Add it in Settings, or choose another model.',
    '没有名为“{name}”的服务商。请在“设置”中添加，或选择其他模型。',
  ],
  'model.badUrl': [
    '"{url}" is not a web address. Give the base URL of the API, such as https://api.openai.com/v1.',
    '“{url}”不是网址。请填写 API 的基础地址，例如 https://api.openai.com/v1。',
  ],
  'model.badKey': [
    'The API key for {url} has characters that no key has. Copy it again from the provider.',
    '{url} 的 API 密钥含有不可能出现的字符。请从服务商处重新复制。',
  ],
  'model.auth': [
    '{url} refused the API key ({detail}). Check the key in Settings, or run "cairn login".',
    '{url} 拒绝了此 API 密钥（{detail}）。请在“设置”中检查密钥，或运行“cairn login”。',
  ],
  'model.notFound': [
    '{url} does not know that model or path ({detail}). Check the model name and the base URL.',
    '{url} 找不到该模型或路径（{detail}）。请检查模型名称和基础地址。',
  ],
  'model.unreachable': [
    'Cairn could not reach {url} ({detail}). Check the base URL, your network, and that the server is running.',
    'Cairn 无法连接 {url}（{detail}）。请检查基础地址和网络，并确认服务正在运行。',
  ],
  'model.notAnApi': [
    '{url} answered, but not as a model API ({detail}). Check the base URL and the protocol.',
    '{url} 有响应，但不是模型 API（{detail}）。请检查基础地址和协议。',
  ],
  'model.rateLimit': [
    '{url} is limiting requests ({detail}). Wait a little and try again.',
    '{url} 正在限制请求频率（{detail}）。请稍后重试。',
  ],
  'model.server': ['{url} failed ({detail}). Try again in a moment.', '{url} 出错（{detail}）。请稍后重试。'],
  'model.refused': [
    '{url} refused the request ({detail}). Check the model and its settings.',
    '{url} 拒绝了请求（{detail}）。请检查模型及其设置。',
  ],
  'model.cut': [
    'The reply from {url} broke off before its end. Try again.',
    '来自 {url} 的回复中途断开。请重试。',
  ],
  'model.stalled': [
    '{url} sent nothing for {seconds} seconds. Check the server, then try again.',
    '{url} 已有 {seconds} 秒没有响应。请检查服务后重试。',
  ],
  'model.abnormalStop': [
    'The model ended its reply early ({reason}). Continue, or reword the request.',
    '模型提前结束了回复（{reason}）。请继续，或换一种说法。',
  ],
  'model.emptyReply': [
    'The model sent an empty reply. Try again, or choose another model.',
    '模型返回了空回复。请重试，或选择其他模型。',
  ],
} as const;
