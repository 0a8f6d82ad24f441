/** What to write instead, in a file that a person edits. */
export const hintStrings = {
  'hint.nameValue': ['expected "name: value" lines', '应为“名称: 值”形式的行'],
  'hint.object': ['expected an object, in { and }', '应为用 { 和 } 括起的对象'],
  'hint.claudeMode': ['expected default, acceptEdits or plan', '应为 default、acceptEdits 或 plan'],
  'hint.remoteUrl': [
    'expected an address such as https://host:8080, with no ?token= or password: put that in the variable that apiKeyEnv names',
    '应为 https://host:8080 这样的地址，且不含 ?token= 或密码：请把它们放在 apiKeyEnv 指定的变量中',
  ],
  'hint.variable': [
    'expected the name of an environment variable, and not the key itself',
    '应为环境变量的名称，而不是密钥本身',
  ],
  'hint.remoteName': [
    'a name has up to 32 letters, digits and hyphens',
    '名称最多包含 32 个字母、数字或连字符',
  ],
  'hint.rule': [
    'a rule looks like Bash(git diff *) or Read(.env)',
    '规则应形如 Bash(git diff *) 或 Read(.env)',
  ],
  'hint.rules': [
    'expected a list, with each rule on a line that starts with "- "',
    '应为列表，每条规则占一行并以“- ”开头',
  ],
  'hint.aboveZero': ['expected more than 0', '应大于 0'],
  'hint.atLeastTen': ['expected 10 or more', '应不小于 10'],
  'hint.serversKey': ['expected the servers under "mcpServers"', '服务器应写在“mcpServers”之下'],
  'hint.paths': ['expected a path, or a list of paths', '应为路径或路径列表'],
  'hint.pathOrInline': ['expected a path, an object or a list', '应为路径、对象或列表'],
  'hint.nodeName': [
    'a name is a letter and then up to 39 letters, digits or _',
    '名称以字母开头，其后最多 39 个字母、数字或 _',
  ],
  'hint.pair': ['write two numbers, as in [0, 0]', '请写两个数字，例如 [0, 0]'],
  'hint.onlyLoop': ['only a loop has nodes', '只有循环才能包含节点'],
  'hint.twinNode': ['another node has this name', '另一个节点已使用此名称'],
  'hint.hookCommand': ['expected the command to run', '应为要运行的命令'],
  'hint.hookEvents': ['expected events, each with a list of hooks', '应为若干事件，每个事件带一个钩子列表'],
  'hint.matcher': ['expected names, such as Edit|Write', '应为名称，例如 Edit|Write'],
  'hint.command': ['expected "command"', '应有“command”'],
  'hint.url': ['expected "url"', '应有“url”'],
  'hint.commandOrUrl': ['expected "command" or "url"', '应有“command”或“url”'],
  'hint.serversByName': ['expected the servers by name', '服务器应按名称列出'],
  'hint.text': ['expected text', '应为文本'],
  'hint.serverUrl': [
    'expected an address that starts with https://, http://, wss:// or ws://',
    '地址应以 https://、http://、wss:// 或 ws:// 开头',
  ],
  'hint.languages': ['expected a map such as {".py": "python"}', '应为 {".py": "python"} 这样的映射'],
  'hint.fence': ['a Markdown fence (```) is not part of YAML', 'Markdown 的代码围栏（```）不属于 YAML'],
  'hint.noBreakSpace': [
    'it has a no-break space, where YAML needs an ordinary one',
    '其中有不换行空格，而 YAML 需要普通空格',
  ],
  'hint.wideColon': [
    'it has a full-width colon (：), where YAML needs ": "',
    '其中有全角冒号（：），而 YAML 需要“: ”',
  ],
  'hint.frontMatter': [
    'the front matter that starts here has no closing ---',
    '从这里开始的头部信息缺少结尾的 ---',
  ],
  'hint.placeholder': [
    "put a placeholder in quotes, as in '{{name}}'",
    "请给占位符加上引号，例如 '{{name}}'",
  ],
  'hint.source': ['a source looks like node.port', '来源应形如 节点.端口'],
  'hint.keys': ['the keys here are {keys}', '此处可用的键为 {keys}'],
  'hint.nesting': ['loops nest {limit} deep at most', '循环最多嵌套 {limit} 层'],
  'hint.manyNodes': ['more than {limit} nodes', '节点超过 {limit} 个'],
  'hint.manyHooks': ['more than {limit} hooks', '钩子超过 {limit} 个'],
  'hint.pattern': [
    'expected names such as Edit|Write, or a regular expression whose brackets are closed',
    '应为 Edit|Write 这样的名称，或括号配对完整的正则表达式',
  ],
  'hint.header': ['a header cannot hold this character', '请求头不能包含该字符'],
  'hint.toolName': ['a name has up to 64 letters, digits, _ and -', '名称最多包含 64 个字母、数字、_ 或 -'],
  'hint.function': ['expected a function', '应为函数'],
  'hint.nearLine': ['near line {line}', '第 {line} 行附近'],
  'hint.version': ['this Cairn reads version 1; update Cairn', '此版本的 Cairn 只能读取版本 1，请更新 Cairn'],
} as const;

type HintKey = keyof typeof hintStrings;

interface Hint {
  key: HintKey;
  values: Record<string, string | number>;
}

const given = new Map<string, Hint>();

/** A hint in English, since a schema's message can only be text. `hintOf` finds the phrase again. */
export function hint(
  name: HintKey extends `hint.${infer Name}` ? Name : never,
  values: Hint['values'] = {},
): string {
  const key = `hint.${name}` as const;
  const english = hintStrings[key][0].replace(/\{(\w+)\}/g, (whole, value: string) =>
    String(values[value] ?? whole),
  );
  given.set(english, { key, values });
  return english;
}

export function hintOf(english: string): Hint | undefined {
  return given.get(english);
}
