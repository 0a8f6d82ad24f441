export const webStrings = {
  'tool.web_fetch': ['Fetch', '获取网页'],
  'tool.http': ['Request', '发送请求'],
  'tool.web_search': ['Search the web', '搜索网页'],
  'tool.browser': ['Browser', '浏览器'],

  'approval.title.tool.web_fetch': ['Fetch this page?', '要获取此网页吗？'],
  'approval.title.tool.http': ['Send this request?', '要发送此请求吗？'],
  'approval.title.tool.web_search': ['Search the web for this?', '要在网上搜索此内容吗？'],
  'approval.title.tool.browser': ['Do this in the browser?', '要在浏览器中执行此操作吗？'],
  'reason.httpChange': ['This request can change something at {host}.', '此请求可能会更改 {host} 上的内容。'],
  'reason.browserInput': [
    'Clicking and typing can change something at {host}.',
    '点击和输入可能会更改 {host} 上的内容。',
  ],

  'webSearch.unset': [
    'Web search is not set up, and this model has no search that Cairn can use. Choose SearXNG, Brave or Tavily in Settings or as webSearch in config.yaml, or set BRAVE_API_KEY or TAVILY_API_KEY.',
    '尚未设置网页搜索，此模型也没有 Cairn 可用的搜索。请在设置中或在 config.yaml 的 webSearch 中选择 SearXNG、Brave 或 Tavily，或设置 BRAVE_API_KEY 或 TAVILY_API_KEY。',
  ],
  'webSearch.aside': ['Web search with {provider}', '通过 {provider} 搜索网页'],
  'webSearch.price': [
    'Uses your {provider} account. A search costs about {fee}.',
    '使用你的 {provider} 账户。每次搜索约 {fee}。',
  ],
  'webSearch.priceAndTokens': [
    'Uses your {provider} account. A search costs about {fee}, plus tokens.',
    '使用你的 {provider} 账户。每次搜索约 {fee}，另加 token 费用。',
  ],
  'webSearch.vendorRefused': [
    '{provider} refused the search ({detail}). If web search is off for this account or model, turn it on there, or choose a search engine in Settings.',
    '{provider} 拒绝了此次搜索（{detail}）。如果此账户或模型未开启网页搜索，请在该平台开启，或在设置中选择一个搜索引擎。',
  ],
  'webSearch.vendorFault': [
    'The search failed at {provider} ({detail}), so what the web holds is unknown. Try again later.',
    '{provider} 的搜索失败（{detail}），因此无法得知网上有何结果。请稍后重试。',
  ],
  'webSearch.notSearched': [
    '{provider} answered without searching, so what the web holds is unknown. Try once more, or choose a search engine in Settings.',
    '{provider} 未经搜索就作了回答，因此无法得知网上有何结果。请再试一次，或在设置中选择一个搜索引擎。',
  ],
  'webSearch.noSources': [
    '{provider} searched but named no pages, so what it found is unknown. Try other words, or choose a search engine in Settings.',
    '{provider} 进行了搜索但未给出任何网页，因此无法得知其结果。请换个说法，或在设置中选择一个搜索引擎。',
  ],
  'webSearch.noKey': [
    '{provider} needs an API key. Add it in Settings, or set {name}.',
    '{provider} 需要 API 密钥。请在设置中添加，或设置 {name}。',
  ],
  'webSearch.badKey': [
    'The key for {provider} has characters that no key has. Copy it again.',
    '{provider} 的密钥含有无效字符。请重新复制。',
  ],
  'webSearch.badUrl': [
    'SearXNG needs the address of its server as webSearch.url, such as http://localhost:8888, with no user name or password.',
    'SearXNG 需要在 webSearch.url 中填写服务器地址，例如 http://localhost:8888，且不能包含用户名或密码。',
  ],
  'webSearch.refused': [
    '{provider} refused the API key ({status}). Replace it in Settings, or in its environment variable.',
    '{provider} 拒绝了该 API 密钥（{status}）。请在设置或相应的环境变量中更换。',
  ],
  'webSearch.noCredit': [
    'The {provider} account has used up its plan ({status}). Raise its limit, or choose another provider.',
    '{provider} 账户的额度已用完（{status}）。请提高额度，或选择其他服务商。',
  ],
  'webSearch.limited': [
    '{provider} is limiting the rate of searches. Wait a little, and search once at a time.',
    '{provider} 正在限制搜索频率。请稍候，并逐个进行搜索。',
  ],
  'webSearch.limitedFor': [
    '{provider} is limiting the rate of searches. Try again in {seconds} s.',
    '{provider} 正在限制搜索频率。请在 {seconds} 秒后重试。',
  ],
  'webSearch.limiter': [
    'The SearXNG server is limiting the rate of searches. Wait a little or, if it is yours, set server.limiter to false in its settings.yml.',
    'SearXNG 服务器正在限制搜索频率。请稍候；如果是你自己的服务器，可在其 settings.yml 中将 server.limiter 设为 false。',
  ],
  'webSearch.enginesDown': [
    'The search gave nothing because SearXNG got no answer from its engines ({detail}). Try again later.',
    '搜索没有结果，因为 SearXNG 的搜索引擎没有响应（{detail}）。请稍后重试。',
  ],
  'webSearch.noJson': [
    'The SearXNG server has JSON turned off (403). Add json to search.formats in its settings.yml, and restart it.',
    'SearXNG 服务器未启用 JSON（403）。请在其 settings.yml 的 search.formats 中加入 json，然后重启。',
  ],
  'webSearch.notSearxng': [
    'webSearch.url did not answer as SearXNG does ({status}). Check the address, and that it needs no sign-in.',
    'webSearch.url 的响应不像 SearXNG（{status}）。请检查地址，并确认它无需登录。',
  ],
  'webSearch.failed': [
    '{provider} could not search ({status}: {detail}). Try again later.',
    '{provider} 无法完成搜索（{status}：{detail}）。请稍后重试。',
  ],

  'browser.missing': [
    'No Chrome, Edge or Chromium was found. Install one, or give its program as browser.path in config.yaml.',
    '未找到 Chrome、Edge 或 Chromium。请安装其中之一，或在 config.yaml 的 browser.path 中指定其程序。',
  ],
  'browser.badPath': [
    'browser.path is {path}, which is not a program. Give the whole path of Chrome, Edge or Chromium.',
    'browser.path 为 {path}，但它不是程序。请填写 Chrome、Edge 或 Chromium 的完整路径。',
  ],
  'browser.cannotStart': [
    '{path} did not start ({detail}). Update it, or give another browser as browser.path in config.yaml.',
    '{path} 未能启动（{detail}）。请更新它，或在 config.yaml 的 browser.path 中指定其他浏览器。',
  ],
  'browser.version': ['Version {version}', '版本 {version}'],
  'browser.open': ['Open {url}', '打开 {url}'],
  'browser.on': ['On the page {url}', '所在页面：{url}'],
  'browser.click': ['Click {element}', '点击 {element}'],
  'browser.evaluate': ['Run this script in the page: {script}', '在页面中运行此脚本：{script}'],
  'browser.press': ['Press {key}', '按下 {key}'],
  'browser.type': ['Type into {element}: {text}', '在 {element} 中输入：{text}'],
  'browser.submit': ['Type into {element} and press Enter: {text}', '在 {element} 中输入并按回车：{text}'],
} as const;
