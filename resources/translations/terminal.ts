export const terminalStrings = {
  'cli.help.cairn': [
    'An AI agent that asks before anything risky and shows every step.',
    '一个在执行有风险的操作前先询问、并展示每一步的 AI 智能体。',
  ],
  'cli.help.doctor': ['check the set-up and every extension', '检查配置和所有扩展'],
  'cli.help.usage': ['Usage:', '用法：'],
  'cli.help.arguments': ['Arguments:', '参数：'],
  'cli.help.options': ['Options:', '选项：'],
  'cli.help.commands': ['Commands:', '命令：'],
  'cli.help.help': ['show help', '显示帮助'],
  'cli.help.version': ['show the version', '显示版本'],
  'cli.help.run': ['run one turn in the current folder', '在当前文件夹中运行一轮'],
  'cli.help.prompt': [
    'the task; stdin is added to it, and "-" waits for stdin however long it takes',
    '任务；标准输入会附加在其后，“-”表示一直等待标准输入',
  ],
  'cli.help.mode': ['what runs without asking: {modes}', '哪些操作无需询问：{modes}'],
  'cli.help.yes': ['never ask: the same as --mode bypass', '从不询问：等同于 --mode bypass'],
  'cli.help.model': ['the model to use', '要使用的模型'],
  'cli.help.provider': ['the provider to use, by its name', '要使用的服务商名称'],
  'cli.help.continue': ["go on with this folder's newest session", '继续此文件夹中最新的会话'],
  'cli.help.session': ['go on with this session, in its own folder', '在该会话自己的文件夹中继续它'],
  'cli.help.maxSteps': ['stop after this many model requests', '达到此模型请求次数后停止'],
  'cli.help.timeout': ['stop after this long: 90, 90s, 5m or 1h', '超过此时长后停止：90、90s、5m 或 1h'],
  'cli.help.failOnDenied': ['stop at the first denied call', '一旦有调用被拒绝就停止'],
  'cli.help.trust': ["use this folder's own settings for this run", '本次运行使用此文件夹自带的设置'],
  'cli.help.jsonLines': [
    'print events as JSON Lines, ending in a result',
    '以 JSON Lines 输出事件，以结果结尾',
  ],
  'cli.help.exitCodes': [
    'Exit codes: 0 answered, 1 failed, 2 bad usage or config, 3 stopped by a limit, 130 interrupted.',
    '退出码：0 已回答，1 失败，2 用法或配置有误，3 因限制而停止，130 被中断。',
  ],
  'cli.help.login': ['set up a provider, its key and a model', '设置服务商、密钥和模型'],
  'cli.help.loginProvider': ['{presets}, or a name of your own', '{presets}，或自定义名称'],
  'cli.help.carryOver': [
    'use the saved key and headers at a new address',
    '在新地址沿用已保存的密钥和请求头',
  ],
  'cli.help.noCarryOver': ['delete them when the address changes', '地址改变时删除它们'],
  'cli.help.workspaceId': [
    'the workspace, for an Anthropic key that needs one',
    '工作区 ID，供需要它的 Anthropic 密钥使用',
  ],
  'cli.help.baseUrl': ['the base URL of the API', 'API 的基础地址'],
  'cli.help.protocol': ['the protocol that it speaks: {protocols}', '所用协议：{protocols}'],
  'cli.help.loginWait': ['wait for the key on stdin however long it takes', '一直等待标准输入中的密钥'],
  'cli.help.loginKey': [
    'A terminal asks for whatever the flags leave out. A script gives the key on stdin.',
    '在终端中会询问选项未提供的内容。脚本请通过标准输入提供密钥。',
  ],
  'cli.help.sessions': ['work with saved sessions', '管理已保存的会话'],
  'cli.help.list': ['list sessions, newest first', '列出会话，最新的在前'],
  'cli.help.json': ['print JSON', '输出 JSON'],
  'cli.help.serve': [
    'serve the app to a browser, and the API to programs',
    '向浏览器提供应用界面，向程序提供 API',
  ],
  'cli.help.port': [
    'the port, or 0 for any free one (default {port})',
    '端口，0 表示任意空闲端口（默认 {port}）',
  ],

  'cli.usage.unknownOption': [
    'There is no option {name}. Add --help to see the options.',
    '没有 {name} 这个选项。加上 --help 可查看所有选项。',
  ],
  'cli.usage.unknownCommand': [
    'There is no command "{name}". "cairn --help" lists the commands.',
    '没有“{name}”这个命令。可用“cairn --help”查看所有命令。',
  ],
  'cli.usage.missingValue': ['The option {name} needs a value.', '选项 {name} 需要一个值。'],
  'cli.usage.missingArgument': [
    'The argument <{name}> is missing. Add --help to see the usage.',
    '缺少参数 <{name}>。加上 --help 可查看用法。',
  ],
  'cli.usage.excess': [
    '"{name}" takes no arguments. Add --help to see its options.',
    '“{name}”不接受参数。加上 --help 可查看它的选项。',
  ],
  'cli.usage.conflict': ['{name} and {other} cannot be used together.', '{name} 和 {other} 不能同时使用。'],
  'cli.usage.other': ['{detail}. Add --help to see the usage.', '{detail}。加上 --help 可查看用法。'],
  'cli.usage.choice': [
    '{name} is "{value}", but it must be one of {choices}.',
    '{name} 的值是“{value}”，但必须是 {choices} 之一。',
  ],
  'cli.usage.number': [
    '{name} is "{value}", but it must be a whole number from {min} to {max}.',
    '{name} 的值是“{value}”，但必须是 {min} 到 {max} 之间的整数。',
  ],
  'cli.usage.duration': [
    '{name} is "{value}", but it must be a time such as 90, 90s, 5m or 1h, and at most {hours}h.',
    '{name} 的值是“{value}”，但必须是 90、90s、5m 或 1h 这样的时长，且不超过 {hours}h。',
  ],
  'cli.usage.empty': [
    '{name} is empty. Give it a value, or leave it out.',
    '{name} 为空。请提供值，或去掉该选项。',
  ],

  'cli.outputFailed': [
    'Cairn could not write its output ({detail}). Check where it is redirected to.',
    'Cairn 无法写入输出（{detail}）。请检查输出被重定向到了哪里。',
  ],
  'cli.stdin.silent': [
    'Nothing came on stdin for {seconds} seconds, so Cairn goes on without it. Pass "-" to wait for it.',
    '标准输入 {seconds} 秒内没有内容，Cairn 将忽略它。传入“-”可一直等待。',
  ],
  'cli.stdin.binary': [
    'Stdin is not text. Save it as a file and ask Cairn about that.',
    '标准输入不是文本。请把它保存为文件，再让 Cairn 处理。',
  ],

  'cli.run.noPrompt': [
    'There is no task. Give one, as in: cairn run "fix the failing test"',
    '没有任务。请给出任务，例如：cairn run "修复失败的测试"',
  ],
  'cli.run.noFolder': [
    'The current folder no longer exists. Change to one that does.',
    '当前文件夹已不存在。请切换到一个存在的文件夹。',
  ],
  'cli.run.noSession': [
    'There is no session to continue in {path}. Leave out --continue to start one.',
    '{path} 中没有可继续的会话。去掉 --continue 即可新建会话。',
  ],
  'cli.run.nothingOpen': [
    "This session's last turn is finished. Give a prompt to go on with it.",
    '此会话的上一轮已完成。请给出新的任务以继续。',
  ],
  'cli.run.otherFolder': ['This session works in {path}.', '此会话在 {path} 中工作。'],
  'cli.run.trustHint': ['Pass --trust to use them for this run.', '传入 --trust 可在本次运行中使用它们。'],
  'cli.run.denied': ['Denied: {reason}', '已拒绝：{reason}'],
  'cli.run.deniedHint': [
    'To let such calls run, run Cairn in a terminal where it can ask, or pass -y. For everyday calls, an allow rule in your config, --mode edits or --mode auto will do.',
    '若要允许此类调用，请在可以询问你的终端中运行 Cairn，或传入 -y。对于日常调用，在配置中添加允许规则，或传入 --mode edits、--mode auto 即可。',
  ],
  'cli.run.pipeFailed': [
    'An earlier command in the pipe exited with {code}',
    '管道中靠前的命令以 {code} 退出',
  ],
  'cli.run.callFailed': ['Failed: {detail}', '失败：{detail}'],
  'cli.run.timeout': [
    'Stopped at the time limit of {seconds} {seconds|second|seconds}.',
    '已达到 {seconds} 秒的时间上限，停止。',
  ],
  'cli.run.stoppedByDenial': [
    'Stopped because a call was denied (--fail-on-denied).',
    '有调用被拒绝，已停止（--fail-on-denied）。',
  ],
  'cli.run.resume': ['To go on: cairn run --session {id}', '继续运行：cairn run --session {id}'],

  'cli.approve.omitted': ['… and {count} more {count|line|lines}', '……还有 {count} 行'],
  'cli.approve.once': ['Allow? [y]es, [n]o: ', '允许吗？[y] 是，[n] 否：'],
  'cli.approve.always': [
    'Allow? [y]es, [n]o, [a]lways allow {rule} in this session: ',
    '允许吗？[y] 是，[n] 否，[a] 在此会话中始终允许 {rule}：',
  ],

  'cli.login.keyArgument': [
    'Other programs can see arguments, so a key is never one. Type it when asked, or pipe it in.',
    '其他程序可以看到命令行参数，因此密钥不能作为参数。请在询问时输入，或通过管道传入。',
  ],
  'cli.login.custom': ['Another URL', '其他地址'],
  'cli.login.provider': ['Provider (number): ', '服务商（编号）：'],
  'cli.login.baseUrl': ['Base URL: ', '基础地址：'],
  'cli.login.protocol': ['Protocol (number): ', '协议（编号）：'],
  'cli.login.keyPage': ['Get a key at {url}', '可在 {url} 获取密钥'],
  'cli.login.billing': ['Billing: ', '计费方式：'],
  'cli.login.needsWorkspace': [
    'This key needs a workspace. See Settings › Workspaces in the Claude Console.',
    '此密钥需要指定工作区。见 Claude 控制台的 Settings › Workspaces。',
  ],
  'cli.login.carryOver': ['Your choice: ', '请选择：'],
  'cli.login.moved': [
    '{name} has a key or headers for {from}. Pass --carry-over to send them to {to}, or --no-carry-over to delete them. To add a second provider, give --provider another name.',
    '{name} 保存有用于 {from} 的密钥或请求头。传入 --carry-over 可将其发送到 {to}，传入 --no-carry-over 则删除它们。如要添加另一个服务商，请为 --provider 换一个名称。',
  ],
  'cli.login.workspace': ['Workspace ID: ', '工作区 ID：'],
  'cli.login.key': [
    'API key (hidden; leave empty to keep the current one or use none): ',
    'API 密钥（不会显示；留空则沿用现有密钥或不使用密钥）：',
  ],
  'cli.login.testing': ['Testing {url} …', '正在测试 {url} …'],
  'cli.login.model': ['Model (number or name): ', '模型（编号或名称）：'],
  'cli.login.needsBaseUrl': [
    'Cairn does not know where that provider is. Add --base-url, or give --provider one of {presets}.',
    'Cairn 不知道该服务商的地址。请加上 --base-url，或用 --provider 指定 {presets} 之一。',
  ],
  'cli.login.needsProvider': [
    'Say where to log in: --provider with one of {presets}, or --base-url.',
    '请指明登录位置：用 --provider 指定 {presets} 之一，或使用 --base-url。',
  ],
  'cli.login.needsModel': [
    'Nothing was saved. Choose a model with --model. The provider offers: {models}',
    '未保存任何内容。请用 --model 选择模型。该服务商提供：{models}',
  ],
  'cli.login.unlisted': [
    '{url} does not list the model {model}. Check its name if requests fail.',
    '{url} 的模型列表中没有 {model}。如果请求失败，请检查名称。',
  ],
  'cli.login.noList': [
    '{url} gives no list of models, so the URL and the key could not be tested.',
    '{url} 未提供模型列表，因此无法测试地址和密钥。',
  ],
  'cli.login.saved': [
    'Saved. Cairn now uses {model} on {name}.',
    '已保存。Cairn 现在使用 {name} 的 {model}。',
  ],
  'cli.login.keyFile': [
    'The key is in {path}, which only you can read.',
    '密钥保存在 {path} 中，只有你可以读取。',
  ],
  'cli.login.overridden': [
    '{name} is set, and wins over what was just saved. Unset it to use this login.',
    '已设置 {name}，它的优先级高于刚保存的内容。取消该变量后才会使用此次登录。',
  ],

  'cli.sessions.none': [
    'There are no sessions yet. "cairn run" starts one.',
    '还没有会话。可用“cairn run”新建。',
  ],
  'cli.sessions.id': ['ID', 'ID'],
  'cli.sessions.updated': ['UPDATED', '更新时间'],
  'cli.sessions.folder': ['FOLDER', '文件夹'],
  'cli.sessions.title': ['TITLE', '标题'],

  'cli.serve.open': [
    'Open this address in a browser, and keep it to yourself. Ctrl-C stops Cairn.',
    '请在浏览器中打开此地址，不要分享给他人。按 Ctrl-C 停止 Cairn。',
  ],
  'cli.serve.portTaken': [
    'Port {port} is in use. Choose another with --port, or pass --port 0 for any free one.',
    '端口 {port} 已被占用。请用 --port 选择其他端口，或传入 --port 0 使用任意空闲端口。',
  ],
  'cli.serve.portRefused': [
    'Cairn may not listen on port {port} ({detail}). Choose another with --port.',
    'Cairn 无法监听端口 {port}（{detail}）。请用 --port 选择其他端口。',
  ],
  'cli.serve.noPage': [
    'The app\'s page is missing from {path}. Run "npm run build".',
    '{path} 中缺少应用页面。请运行“npm run build”。',
  ],

  'cli.help.effort': ['how hard the model reasons: {levels}', '模型的思考强度：{levels}'],
  'cli.help.image': ['send an image with the prompt; can be repeated', '随提示发送一张图片；可重复使用'],
  'cli.help.maxCost': [
    'pause once the session has cost this many US dollars',
    '会话花费达到该美元金额后暂停',
  ],
  'cli.usage.dollars': [
    '{name} is "{value}", but it must be an amount of US dollars above 0, such as 2.50.',
    '{name} 的值是“{value}”，但必须是大于 0 的美元金额，例如 2.50。',
  ],
  'cli.run.wait': [' in {seconds} s', '，{seconds} 秒后'],
  'cli.login.region': ['Region: ', '区域：'],
  'cli.proxy': [
    '{name} is not the URL of an HTTP proxy. Write it as http://HOST:PORT, or unset it.',
    '{name} 不是 HTTP 代理的网址。请写成 http://主机:端口，或取消该变量。',
  ],
} as const;
