/** What a validator, a parser or the network reports, in a person's words. Each is part of a sentence. */
export const faultStrings = {
  'input.missing': ['this cannot be empty', '不能为空'],
  'input.text': ['this must be text', '必须是文本'],
  'input.number': ['this must be a number', '必须是数字'],
  'input.wholeNumber': ['this must be a whole number', '必须是整数'],
  'input.boolean': ['this must be true or false', '必须是 true 或 false'],
  'input.list': ['this must be a list', '必须是列表'],
  'input.map': ['this must be names with their values', '必须是名称及其值'],
  'input.tooShort': ['the shortest allowed length is {limit}', '长度至少为 {limit}'],
  'input.tooLong': ['use at most {limit} characters', '最多 {limit} 个字符'],
  'input.tooMany': ['give at most {limit}', '最多 {limit} 项'],
  'input.atLeast': ['this must be {limit} or more', '不能小于 {limit}'],
  'input.above': ['this must be more than {limit}', '必须大于 {limit}'],
  'input.atMost': ['this must be {limit} or less', '不能大于 {limit}'],
  'input.oneOf': ['choose one of {options}', '请从 {options} 中选择'],
  'input.unknown': ['Cairn does not know "{names}"', 'Cairn 不认识“{names}”'],
  'input.wrong': ['Cairn cannot use this value', 'Cairn 无法使用这个值'],

  'label.name': ['Name', '名称'],
  'label.title': ['Title', '标题'],
  'label.text': ['Text', '内容'],
  'label.folder': ['Folder', '文件夹'],
  'label.mode': ['Mode', '模式'],
  'label.model': ['Model', '模型'],
  'label.provider': ['Provider', '服务商'],
  'label.baseUrl': ['Base URL', '基础地址'],
  'label.apiKey': ['API key', 'API 密钥'],
  'label.maxSteps': ['Step limit', '步数上限'],
  'label.maxCost': ['Spending limit', '花费上限'],
  'label.failures': ['Failures', '失败次数'],
  'label.restSeconds': ['Seconds of rest', '暂停秒数'],
  'label.focus': ['Focus', '关注点'],
  'label.runsPerDay': ['Runs a day', '每天运行次数'],
  'label.costPerDay': ['Cost a day', '每天花费'],

  'syntax.twice': ['this name is already used above', '这个名称在上面已经用过'],
  'syntax.tab': ['it is indented with a tab, where YAML needs spaces', '缩进用了制表符，而 YAML 需要空格'],
  'syntax.yaml': [
    'the indentation is off, or a colon, a quote or a bracket is missing or misplaced',
    '缩进不对，或者冒号、引号、括号缺失或位置有误',
  ],
  'syntax.alias': [
    'a value that starts with * needs quotes, or an anchor (&) above it',
    '以 * 开头的值需要加引号，或在上方有对应的锚点（&）',
  ],
  'syntax.marks': ['a comma, a quote or a bracket is missing or misplaced', '逗号、引号或括号缺失或位置有误'],

  'network.refused': ['nothing answers at that address', '该地址上没有服务响应'],
  'network.unknownHost': ['that host name was not found', '找不到该主机名'],
  'network.offline': ['the network has no way there', '网络无法到达该地址'],
  'network.timeout': ['it took too long to answer', '等待响应超时'],
  'network.closed': ['the connection was closed', '连接被断开'],
  'network.expired': ['the certificate is out of date', '证书不在有效期内'],
  'network.otherHost': ['the certificate is for another host', '证书属于其他主机'],
  'network.unknownIssuer': ['the certificate’s issuer is unknown', '证书的颁发机构未知'],
  'network.protocol': [
    'it speaks another protocol; check http or https',
    '对方使用其他协议，请检查 http 或 https',
  ],
  'network.proxyLogin': [
    'the proxy wants the right name and password, HTTP 407',
    '代理需要正确的用户名和密码，HTTP 407',
  ],
  'network.proxy': ['the proxy did not pass the request on', '代理没有转发该请求'],
  'network.failed': ['the connection failed', '连接失败'],
} as const;

type FaultKey = keyof typeof faultStrings;

/** How Node and Chromium start a report of a network fault. A program's output that only quotes one does not match. */
const NETWORK_REPORT =
  /^([a-z]+ )?(E(CONN|NOTFOUND|AI_|HOST|NET|TIMEDOUT|PIPE|PROTO)|UND_ERR_|HPE_|ERR_(SSL|TLS|HTTP2)_|net::ERR_|\w*CERT_|\w+_CERT\b|UNABLE_TO_\w+|(fetch failed|terminated|other side closed|socket hang up)$).*\s*$/;

const NETWORK_FAULTS: [sign: RegExp, key: FaultKey][] = [
  [/Proxy response \(407\)|PROXY_AUTH/, 'network.proxyLogin'],
  [/Proxy response|ERR_(PROXY|TUNNEL)/, 'network.proxy'],
  [/REFUSED/, 'network.refused'],
  [/NOTFOUND|EAI_|NAME_NOT_RESOLVED/, 'network.unknownHost'],
  [/UNREACH|ENETDOWN|DISCONNECTED/, 'network.offline'],
  [/TIMED_?OUT|TIMEOUT/, 'network.timeout'],
  [/EXPIRED|NOT_YET_VALID|DATE_INVALID/, 'network.expired'],
  [/ALTNAME|COMMON_NAME/, 'network.otherHost'],
  [/CERT|UNABLE_TO_/, 'network.unknownIssuer'],
  [/EPROTO|HPE_|SSL|INVALID_HTTP/, 'network.protocol'],
  [/RESET|PIPE|SOCKET|CLOSED|ABORTED|EMPTY_RESPONSE|terminated|closed|hang up/, 'network.closed'],
];

/** The words for a detail such as `connect ECONNREFUSED`. Logs keep the detail itself. */
export function networkFault(detail: string): FaultKey | undefined {
  if (!NETWORK_REPORT.test(detail)) return undefined;
  return NETWORK_FAULTS.find(([sign]) => sign.test(detail))?.[1] ?? 'network.failed';
}
