export const workflowStrings = {
  'workflow.needsFolder': [
    'Choose a project folder first, or keep the workflow with your own.',
    '请先选择项目文件夹，或把工作流保存到“我的”。',
  ],
  'workflow.unknown': [
    'There is no workflow named “{name}”. There are: {names}.',
    '没有名为“{name}”的工作流。现有：{names}。',
  ],
  'workflow.missing': [
    'There is no workflow at {path}. Check the path.',
    '{path} 处没有工作流。请检查路径。',
  ],
  'workflow.tooMany': [
    'A folder can hold {limit} workflows, so this one and any after it cannot be used. Move some elsewhere.',
    '一个文件夹最多容纳 {limit} 个工作流，因此这一个及其后的都无法使用。请把一部分移到别处。',
  ],
  'workflow.badName': [
    'Name it with up to 64 letters, digits, dashes and underscores.',
    '名称最多 64 个字符，只能包含文字、数字、连字符和下划线。',
  ],
  'workflow.exists': ['{path} exists already. Choose another name.', '{path} 已存在。请换一个名称。'],
  'workflow.changed': [
    '{path} has changed since it was opened. Save yours under another name, or open it again.',
    '{path} 在打开后已被修改。请另存为其他名称，或重新打开。',
  ],
  'workflow.noNodes': [
    'The workflow {name} has no nodes, so there is nothing to run. Add some.',
    '工作流 {name} 没有节点，无法运行。请先添加节点。',
  ],
  'workflow.tooLarge': [
    'A workflow can be {megabytes} MB at most. Move long text into files.',
    '工作流最大 {megabytes} MB。请把长文本移到文件中。',
  ],

  'workflow.flawed': ['The workflow cannot run yet. {detail}', '工作流还不能运行。{detail}'],
  'workflow.needsInput': [
    'The workflow needs the input “{name}” ({type}). Give it a value.',
    '工作流需要输入“{name}”（{type}）。请提供一个值。',
  ],
  'workflow.badInput': [
    '“{given}” does not fit the input “{name}” ({type}). Give it a value such as {example}.',
    '“{given}”不适用于输入“{name}”（{type}）。请提供类似 {example} 的值。',
  ],
  'workflow.noSuchInput': [
    'The workflow has no input “{name}”. Its inputs are: {names}.',
    '工作流没有输入“{name}”。它的输入有：{names}。',
  ],
  'workflow.notARun': [
    'Session {id} has run no workflow, so there is none to resume.',
    '会话 {id} 没有运行过工作流，无法继续。',
  ],
  'workflow.noKey': [
    'The environment variable {variable} holds no key. Set it, and start Cairn again.',
    '环境变量 {variable} 中没有密钥。请设置后重新启动 Cairn。',
  ],
  'workflow.foreignKey': [
    '{variable} holds a key that Cairn has for another service, so no workflow may send it. Use a key of its own.',
    '{variable} 中是 Cairn 用于其他服务的密钥，工作流不能发送它。请使用单独的密钥。',
  ],
  'workflow.plainKey': [
    'A key would go to {host} unencrypted. Use an https address.',
    '密钥将以明文发送到 {host}。请使用 https 地址。',
  ],
  'workflow.sendsKey': [
    'This sends the key in the environment variable {variable} to {host}.',
    '这会把环境变量 {variable} 中的密钥发送到 {host}。',
  ],
  'workflow.nodeFailed': ['The node “{node}” failed. {detail}', '节点“{node}”失败。{detail}'],

  'workflow.noSuchNode': [
    'The workflow has no node “{name}”. Its nodes are: {names}.',
    '工作流没有节点“{name}”。它的节点有：{names}。',
  ],
  'workflow.deleted': [
    'The workflow “{name}” of this run was deleted, so the run cannot go on.',
    '本次运行的工作流“{name}”已被删除，无法继续运行。',
  ],
  'workflow.scheduled': [
    'These schedules run the workflow: {names}. Delete or change them first.',
    '以下定时任务会运行此工作流：{names}。请先删除或修改它们。',
  ],
  'workflow.runsElsewhere': [
    'Another Cairn is running this workflow. Try again when that run has ended.',
    '另一个 Cairn 正在运行此工作流。请等它结束后再试。',
  ],

  'resume.repeat': [
    'The node “{node}” has run already. {detail} Run it again?',
    '节点“{node}”已经运行过。{detail}要再运行一次吗？',
  ],
  'resume.repeatItem': [
    'The node “{node}” has run already in round {round}, whose item is now “{item}”. {detail} Run it again?',
    '节点“{node}”在第 {round} 轮已经运行过，这一轮现在处理的是“{item}”。{detail}要再运行一次吗？',
  ],
  'resume.repeatRound': [
    'The node “{node}” has run already in round {round}. {detail} Run it again?',
    '节点“{node}”在第 {round} 轮已经运行过。{detail}要再运行一次吗？',
  ],
  'resume.why.changed': [
    'Its settings, or something that it depends on, have changed since.',
    '此后它的设置或它依赖的内容发生了变化。',
  ],
  'resume.why.file': ['{path}, which it used, has changed since.', '此后它用到的 {path} 发生了变化。'],
  'resume.why.otherFile': [
    '{path} has changed since, and its program may have read that.',
    '此后 {path} 发生了变化，而它的程序可能读取过该文件。',
  ],
  'resume.why.restarted': [
    'It comes after the node from which you are running again.',
    '它位于你重新开始运行的节点之后。',
  ],
  'resume.notRepeated': [
    'It has run already, and was not repeated. {detail} Resume where you can be asked, or repeat it with Run from here (--from {node}).',
    '它已经运行过，没有重复运行。{detail}请在能回答问题的地方继续运行，或用“从这里运行”（--from {node}）重复它。',
  ],
  'resume.overwrite': [
    'The node “{node}” would change {path} with what “{source}” gave before that file was edited. Go ahead?',
    '节点“{node}”将用“{source}”在 {path} 被修改之前给出的结果来改写该文件。要继续吗？',
  ],
  'resume.notReplaced': [
    '{path} was edited after “{source}” ran, and was left as it is. For a fresh result, use Run from here on that node (--from {source}).',
    '{path} 在“{source}”运行之后被修改过，因此保持原样。要得到新的结果，请在该节点上使用“从这里运行”（--from {source}）。',
  ],
  'resume.choice.again': ['Run it again', '再运行一次'],
  'resume.choice.keep': ['Go on with its earlier result', '沿用之前的结果'],
  'resume.choice.againAll': ['Run it again, in this and the remaining rounds', '本轮及其余各轮都再运行一次'],
  'resume.choice.keepAll': [
    'Go on with its earlier results, in this and the remaining rounds',
    '本轮及其余各轮都沿用之前的结果',
  ],
  'resume.choice.replace': ['Write over the edit', '覆盖修改'],
  'resume.choice.stop': ['Stop here', '就此停止'],
  'resume.cli.choose': ['Type a number, or press Enter to stop: ', '请输入编号，或按回车停止：'],

  'node.noPart': [
    'The input “{name}” has no part “{part}”. A path has name, stem, ext and folder, and an object has its fields.',
    '输入“{name}”没有“{part}”这一部分。路径有 name、stem、ext 和 folder，对象则有它的各个字段。',
  ],
  'node.leavesFolder': [
    'A value would lead the path out of its folder: {path}. Correct the value, or use only its name.',
    '某个值会使路径跳出所在文件夹：{path}。请更正该值，或只使用它的 name。',
  ],
  'node.emptyFolder': [
    'A value that begins a path in “{template}” is empty, so the path would start at the top of the disk. Put ./ before its placeholder.',
    '“{template}”中位于路径开头的值为空，路径会从磁盘根目录开始。请在它的占位符前加上 ./。',
  ],
  'node.looksLikeOption': [
    '“{value}” would be taken for an option. Put ./ before its placeholder.',
    '“{value}”会被当作选项。请在它的占位符前加上 ./。',
  ],
  'node.cannotQuote': [
    '“{value}” cannot be put safely at that place in the command. Pass it to a program node as an argument of its own.',
    '无法把“{value}”安全地放到命令的这个位置。请把它作为单独的参数传给程序节点。',
  ],
  'node.tooLarge': [
    'Its values are over {megabytes} MB. Keep the data in a file, and pass on its path.',
    '它的值超过了 {megabytes} MB。请把数据存入文件，改为传递路径。',
  ],
  'node.cut': [
    'The tool could give only part of its result. Ask it for less.',
    '该工具只能给出部分结果。请缩小请求范围。',
  ],
  'node.stopped': ['It was stopped before it finished.', '它在完成前被停止。'],
  'node.tooManyRounds': [
    'It has {count} items, and a loop takes {limit} at most. Give it fewer.',
    '共有 {count} 项，而循环最多处理 {limit} 项。请减少数量。',
  ],
  'node.tooManyRuns': [
    'A run can take {limit} steps through nodes and rounds. Give its loops less to do.',
    '一次运行最多经过 {limit} 个节点和轮次。请减少循环的工作量。',
  ],
  'node.badOutput': [
    'Its output “{name}” must be {wanted}, and is {given}. Return an object with each output.',
    '输出“{name}”应为 {wanted}，实际却是 {given}。请返回包含各输出的对象。',
  ],
  'node.noAnswer': [
    'Nobody answered the question. Resume the run to be asked again.',
    '没有人回答该问题。继续运行即可再次提问。',
  ],
  'node.noProgram': [
    'There is no program “{program}”. Install it or give its path, and put its arguments in their own list.',
    '找不到程序“{program}”。请安装它或给出路径，参数要单独放在列表中。',
  ],
  'node.notStarted': ['{program} could not be started. {detail}', '无法启动 {program}。{detail}'],
  'node.exited': [
    '{program} ended with exit status {code}. It printed: “{detail}”',
    '{program} 以退出状态 {code} 结束。它的输出：“{detail}”',
  ],
  'node.exitedSilently': [
    '{program} ended with exit status {code}, and printed nothing.',
    '{program} 以退出状态 {code} 结束，没有任何输出。',
  ],
  'node.timedOut': [
    'It was ended after {seconds} s. Raise its time limit if it needs longer.',
    '它在 {seconds} 秒后被终止。如需更长时间，请调高时间上限。',
  ],
  'node.tooManyFiles': [
    'The search found over {limit} files, or took too long. Narrow its folder or its pattern.',
    '搜索到的文件超过 {limit} 个，或耗时过长。请缩小文件夹或匹配模式。',
  ],
  'node.codeThrew': ['Its code failed: {detail}', '代码出错：{detail}'],
  'node.badStatus': ['{host} answered {status}: {detail}', '{host} 返回 {status}：{detail}'],
  'node.wantsReply': [
    'The workflow at {host} waits for a reply, which this node cannot give. Take the question out of it.',
    '{host} 上的工作流在等待回复，而此节点无法回复。请去掉其中的提问。',
  ],

  'tool.run_workflow': ['Workflow', '工作流'],
  'tool.run_code': ['Code', '代码'],
  'tool.hosted_agent': ['Hosted agent', '托管智能体'],

  'cli.help.workflow': ['run and list workflows', '运行和列出工作流'],
  'cli.help.workflow.list': [
    'list the workflows of this folder, your own, and the samples',
    '列出此文件夹的、你自己的和示例工作流',
  ],
  'cli.help.workflow.run': ['run a workflow in the current folder', '在当前文件夹中运行工作流'],
  'cli.help.workflow.name': ['its name, or the path of its file', '工作流的名称或文件路径'],
  'cli.help.workflow.input': ['give an input a value; can be repeated', '为某个输入赋值；可重复使用'],
  'cli.help.workflow.resume': ['go on with a run that failed or was stopped', '继续已失败或已停止的运行'],
  'cli.help.workflow.from': ['with --resume, run again from this node', '与 --resume 同用，从此节点重新运行'],
  'cli.workflow.fromAlone': [
    '--from needs --resume, with the run to go on with.',
    '--from 需要与 --resume 同用，以指定要继续的运行。',
  ],
  'cli.workflow.noName': [
    'Name a workflow, or pass --resume. `cairn workflow list` shows them.',
    '请指定工作流，或使用 --resume。`cairn workflow list` 可列出全部工作流。',
  ],
  'cli.workflow.badInput': [
    '--input takes NAME=VALUE, and was given “{given}”.',
    '--input 的格式为 NAME=VALUE，得到的却是“{given}”。',
  ],
  'cli.workflow.resume': [
    'To go on: cairn workflow run --resume {id}',
    '继续运行：cairn workflow run --resume {id}',
  ],
  'workflow.otherRun': [
    'Session {id} runs “{name}”. Leave the name out to resume it.',
    '会话 {id} 运行的是“{name}”。要继续它，请省略名称。',
  ],

  'flaw.outOfRange': [
    '“{name}” must be a whole number from {least} to {most}.',
    '“{name}”必须是 {least} 到 {most} 之间的整数。',
  ],
  'flaw.noTool': [
    'There is no tool named “{name}” here. Choose another, or set up its server.',
    '这里没有名为“{name}”的工具。请另选一个，或配置它的服务器。',
  ],
  'flaw.inLoop': ['Inputs and outputs belong outside loops.', '输入和输出节点应放在循环之外。'],
  'flaw.nameTaken': [
    'This node has “{name}” already. Give the input another name.',
    '此节点已有“{name}”。请给该输入换一个名称。',
  ],
  'flaw.noField': ['This node takes no “{name}”. Remove it.', '此节点不接受“{name}”。请删除它。'],
  'flaw.missingInput': ['“{name}” has no value. Connect it or fill it in.', '“{name}”没有值。请连接或填写。'],
  'flaw.missingSetting': ['Fill in “{name}”.', '请填写“{name}”。'],
  'flaw.mismatch': [
    '“{name}” takes {wanted}, and is given {given}.',
    '“{name}”需要 {wanted}，得到的却是 {given}。',
  ],
  'flaw.noChoice': ['“{name}” must be one of: {choices}.', '“{name}”必须是以下之一：{choices}。'],
  'flaw.badPorts': [
    'Each of “{name}” needs a name of letters, digits and _, and a type: text, number, boolean, list, object or any.',
    '“{name}”中每一项的名称只能含文字、数字和 _，类型须为 text、number、boolean、list、object 或 any。',
  ],
  'flaw.noInput': [
    'This node has no input “{name}”. Remove the connection.',
    '此节点没有输入“{name}”。请删除该连接。',
  ],
  'flaw.noSource': ['There is no output {name}. Connect another.', '不存在输出 {name}。请连接其他输出。'],
  'flaw.outOfLoop': [
    "This value of “{name}” exists only inside its loop. Connect it to the loop's result.",
    '“{name}”的这个值只存在于循环内部。请把它连接到循环的结果。',
  ],
  'flaw.cycle': [
    'This node waits for itself. Remove a connection, or use a loop to repeat.',
    '此节点在等待它自己。请删除一条连接，或用循环来重复。',
  ],

  'field.kind': ['Type', '类型'],
  'field.default': ['Default', '默认值'],
  'field.description': ['Description', '说明'],
  'field.prompt': ['Prompt', '提示词'],
  'field.agentType': ['Agent type', '智能体类型'],
  'field.inputs': ['Inputs', '输入'],
  'field.outputs': ['Outputs', '输出'],
  'field.folder': ['Folder', '文件夹'],
  'field.pattern': ['Pattern', '匹配模式'],
  'field.containing': ['Containing', '包含文本'],
  'field.program': ['Program', '程序'],
  'field.args': ['Arguments', '参数'],
  'field.timeout': ['Time limit, in seconds', '时间上限（秒）'],
  'field.mayFail': ['Go on if it fails', '失败后继续'],
  'field.code': ['JavaScript', 'JavaScript'],
  'field.value': ['Value', '值'],
  'field.test': ['Test', '判断'],
  'field.other': ['Compared with', '比较对象'],
  'field.items': ['Items', '列表'],
  'field.times': ['Times', '次数'],
  'field.parallel': ['Rounds at once', '并行数'],
  'field.result': ['Result', '结果'],
  'field.until': ['Until', '直到'],
  'field.question': ['Question', '问题'],
  'field.options': ['Options', '选项'],
  'field.via': ['Through', '方式'],
  'field.task': ['Task', '任务'],
  'field.remote': ['Remote', '远程服务器'],
  'field.url': ['URL', '网址'],
  'field.body': ['Body, as JSON', '请求体（JSON）'],
  'field.keyVariable': ['Key variable', '密钥变量'],
  'field.when': ['When', '时机'],
  'fieldHint.template': [
    'A name in double braces becomes an input.',
    '写在双层花括号中的名称会成为一个输入。',
  ],
  'fieldHint.ofRound': ['Unless you connect it, the loop gives it.', '未连接时，由所在的循环提供。'],
  'fieldHint.agentOutputs': [
    'With any, the agent must answer with exactly these.',
    '一旦声明，智能体必须按这些字段作答。',
  ],
  'fieldHint.pattern': ['Such as *.mp4, or src/**/*.ts', '例如 *.mp4 或 src/**/*.ts'],
  'fieldHint.code': [
    'Each input is a variable. Return an object with the outputs.',
    '每个输入都是一个变量。请返回包含各输出的对象。',
  ],
  'fieldHint.times': [
    'With no items, how often to repeat. With items, the most.',
    '没有列表时为重复次数；有列表时为上限。',
  ],
  'fieldHint.keyVariable': [
    'The environment variable that holds its bearer token',
    '存放其 Bearer 令牌的环境变量',
  ],
} as const;
