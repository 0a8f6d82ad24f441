export const modelStrings = {
  'model.noProvider': [
    'No API key is set. Add one in Settings, run "cairn login", or set CAIRN_API_KEY. (The command line cannot read keys that the desktop app encrypted.)',
    '尚未设置 API 密钥。请在“设置”中添加、运行“cairn login”，或设置 CAIRN_API_KEY。（命令行无法读取桌面应用加密保存的密钥。）',
  ],
  'model.noProvider.inWindow': [
    'No model is connected yet. Add a provider in Settings.',
    '尚未连接模型。请在“设置”中添加服务商。',
  ],
  'model.noKey': [
    'No API key is set for {url}. Add one in Settings, run "cairn login", or set CAIRN_API_KEY. (The command line cannot read keys that the desktop app encrypted.)',
    '尚未为 {url} 设置 API 密钥。请在“设置”中添加、运行“cairn login”，或设置 CAIRN_API_KEY。（命令行无法读取桌面应用加密保存的密钥。）',
  ],
  'model.noKey.inWindow': [
    'No API key is set for {url}. Add one in Settings.',
    '尚未为 {url} 设置 API 密钥。请在“设置”中添加。',
  ],
  'model.noModel': [
    'No model is chosen for {url}. Pick one in Settings, pass --model, or set CAIRN_MODEL.',
    '尚未为 {url} 选择模型。请在“设置”中选择、传入 --model，或设置 CAIRN_MODEL。',
  ],
  'model.noModel.inWindow': [
    'No model is chosen for {url}. Pick one in Settings.',
    '尚未为 {url} 选择模型。请在“设置”中选择。',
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
  'model.auth.inWindow': [
    '{url} refused the API key ({detail}). Check the key in Settings.',
    '{url} 拒绝了此 API 密钥（{detail}）。请在“设置”中检查密钥。',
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
  'model.endless': [
    'The reply from {url} passed {megabytes} MB with no end, and was given up. Try again, or choose another model.',
    '来自 {url} 的回复超过 {megabytes} MB 仍未结束，已放弃。请重试，或换用其他模型。',
  ],
  'model.cut': [
    'The reply from {url} broke off before its end ({detail}). Try again.',
    '来自 {url} 的回复中途断开（{detail}）。请重试。',
  ],
  'model.stalled': [
    '{url} sent nothing for {seconds} seconds. Check the server, then try again.',
    '{url} 已有 {seconds} 秒没有响应。请检查服务后重试。',
  ],
  'model.abnormalStop': [
    'The model ended its reply early ({reason}). Try again, or reword the request.',
    '模型提前结束了回复（{reason}）。请重试，或换一种说法。',
  ],
  'model.emptyReply': [
    'The model sent an empty reply. Try again, or choose another model.',
    '模型返回了空回复。请重试，或选择其他模型。',
  ],
  'model.badHeader': [
    'The header {name} for {url} has characters that no header may. Correct it in the config.',
    '{url} 的请求头 {name} 含有请求头不允许的字符。请在配置中更正。',
  ],
  'model.unsetInHeader': [
    'The header {name} for {url} needs the variable {variable}, which is not set. Set it before you start Cairn, or write the value in the config.',
    '{url} 的请求头 {name} 需要变量 {variable}，但它未设置。请在启动 Cairn 前设置，或把值直接写入配置。',
  ],
  'model.needsWorkspace': [
    'This key needs a valid workspace ID ({detail}). Copy it from Settings › Workspaces in the Claude Console. Enter it under "Workspace ID" when you edit the provider in Settings, or run "cairn login --workspace-id ID".',
    '此密钥需要有效的工作区 ID（{detail}）。请从 Claude 控制台的 Settings › Workspaces 复制，在“设置”中编辑该服务商并填入“工作区 ID”，或运行“cairn login --workspace-id ID”。',
  ],
  'model.needsWorkspace.inWindow': [
    'This key needs a valid workspace ID ({detail}). Copy it from Settings › Workspaces in the Claude Console. Enter it under "Workspace ID" when you edit the provider in Settings.',
    '此密钥需要有效的工作区 ID（{detail}）。请从 Claude 控制台的 Settings › Workspaces 复制，在“设置”中编辑该服务商并填入“工作区 ID”。',
  ],
  'model.planKey': [
    'This key is for {plan}, and {url} is for pay as you go ({detail}). Add the provider again and choose your plan under "Billing". In a terminal, the preset is {preset}.',
    '这是 {plan} 的密钥，而 {url} 用于按量付费（{detail}）。请重新添加该服务商，并在“计费方式”中选择你的套餐。终端中的预设名为 {preset}。',
  ],
  'model.notPlanKey': [
    '{url} takes only keys for {plan}, and this is not one ({detail}). Use the key of your plan, or add the provider again and choose "Pay as you go" under "Billing". In a terminal, that preset is {preset}.',
    '{url} 只接受 {plan} 的密钥，而此密钥不是（{detail}）。请改用套餐的密钥，或重新添加该服务商，并在“计费方式”中选择“按量付费”。终端中的预设名为 {preset}。',
  ],
  'model.notOnPlan': [
    'No active {plan} covers this request ({detail}). Check your plan and its models with the provider. If you have no plan, add the provider again and choose "Pay as you go" under "Billing". In a terminal, that preset is {preset}.',
    '没有可用于此请求的 {plan}（{detail}）。请到服务商处查看套餐及其包含的模型。如果没有订阅套餐，请重新添加该服务商，并在“计费方式”中选择“按量付费”。终端中的预设名为 {preset}。',
  ],
  'model.balanceOrPlan': [
    '{url} is for pay as you go, and found no credit ({detail}). If you have the {plan}, you need no credit: add the provider again and choose the plan under "Billing". In a terminal, the preset is {preset}. Without a plan, add credit with the provider.',
    '{url} 用于按量付费，而账户没有余额（{detail}）。如果你订阅了 {plan}，则无需充值：请重新添加该服务商，并在“计费方式”中选择该套餐。终端中的预设名为 {preset}。没有套餐时才需要充值。',
  ],
  'model.balance': [
    'The account at {url} has run out of credit ({detail}). Top it up with the provider, then try again.',
    '{url} 的账户余额不足（{detail}）。请到服务商处充值后重试。',
  ],
  'model.quota': [
    'The account at {url} has reached the limit of its plan or its spending cap ({detail}). Wait until that resets, raise it with the provider, or choose another model.',
    '{url} 的账户已达到套餐额度或支出上限（{detail}）。请等待额度重置、到服务商处调高上限，或选择其他模型。',
  ],
  'model.blocked': [
    'The content policy at {url} refused the conversation ({detail}). Write a different request, or choose another model.',
    '{url} 的内容政策拒绝了这段对话（{detail}）。请换一个请求，或选择其他模型。',
  ],
  'model.certificate': [
    'The certificate of {url} is not trusted ({detail}). Add its authority to the system’s store or, for the command line, to NODE_EXTRA_CA_CERTS.',
    '{url} 的证书不受信任（{detail}）。请把其颁发机构加入系统证书库；命令行下请加入 NODE_EXTRA_CA_CERTS。',
  ],
  'model.overflow': [
    'The conversation is too long for the model at {url} ({detail}). Choose a model with a larger window, or start a new session.',
    '对话长度超出了 {url} 上该模型的上限（{detail}）。请选择上下文窗口更大的模型，或新建会话。',
  ],
  'model.truncated': [
    '{url} cut off the start of the conversation ({detail}). Raise the server’s context length; for Ollama, set OLLAMA_CONTEXT_LENGTH to 32768 or more.',
    '{url} 截掉了对话的开头（{detail}）。请调大服务的上下文长度；Ollama 请将 OLLAMA_CONTEXT_LENGTH 设为 32768 或更大。',
  ],
  'model.tooLarge': [
    'The request has more bytes than {url} takes ({detail}). Start a new session, or raise the limit of the proxy in front of it.',
    '请求的字节数超过了 {url} 的上限（{detail}）。请新建会话，或调高其前置代理的限制。',
  ],
  'model.limitedUntil': [
    '{url} takes no more requests until {time}. Try again then, or choose another model.',
    '{url} 在 {time} 之前不再接受请求。请届时重试，或选择其他模型。',
  ],
  'model.refusal': [
    'The model or its provider declined to answer ({reason}). Reword the request, or choose another model.',
    '模型或其服务商拒绝回答（{reason}）。请换一种说法，或选择其他模型。',
  ],
  'model.keepsCutting': [
    'The reply reached the output limit again and again ({reason}). Raise maxOutputTokens, or ask for less at a time.',
    '回复反复达到输出上限（{reason}）。请调大 maxOutputTokens，或每次少要求一些。',
  ],

  'image.notAnImage': [
    '{name} is not a PNG, JPEG, GIF or WebP image. Convert it to one of those.',
    '{name} 不是 PNG、JPEG、GIF 或 WebP 图片。请先转换格式。',
  ],
  'image.tooLarge': [
    '{name} is too large to shrink. Make it at most {pixels} pixels a side, or save it as a JPEG.',
    '{name} 太大，无法缩小。请将每边缩至 {pixels} 像素以内，或另存为 JPEG。',
  ],
  'image.tooMany': [
    'A message can have at most {count} images. Send the rest with the next one.',
    '一条消息最多包含 {count} 张图片。其余的请随下一条发送。',
  ],

  'turn.costLimit': [
    'Paused: this session has cost ${cost}, and its limit is ${limit}. Continuing allows that much again.',
    '已暂停：此会话已花费 ${cost}，上限为 ${limit}。继续将再允许同样的额度。',
  ],

  'notice.retry': [
    'Trying again (attempt {attempt} of {attempts})',
    '正在重试（第 {attempt}/{attempts} 次）',
  ],
  'notice.retryStep': ['Trying the step once more', '再次尝试此步骤'],
  'notice.offline': ['Waiting for the network', '正在等待网络恢复'],
  'notice.adapted': ['Changed the request to suit {model}: {change}', '已调整请求以适应 {model}：{change}'],
  'notice.fallback': [
    '{from} failed, so {to} takes over for this turn.',
    '{from} 出错，本轮改由 {to} 接手。',
  ],
  'notice.resting': [
    '{provider} is resting after repeated failures, so {to} answers.',
    '{provider} 连续出错，暂时停用，改由 {to} 回答。',
  ],
  'notice.unusable': [
    '{model} is not set up as a model that can be used, so it was passed over. Check Settings › Routing.',
    '{model} 尚未正确设置，已跳过。请检查“设置 › 路由”。',
  ],
  'notice.signatures': [
    'Left out earlier reasoning that the provider no longer accepts',
    '已去掉服务商不再接受的早期思考内容',
  ],
  'notice.imagesDropped': [
    'The provider refused the request because of its images, so {count} {count|was|were} left out.',
    '服务商因图片拒绝了请求，已去掉 {count} 张。',
  ],
  'notice.leavingOut': ['Trying the request with a part left out', '正在去掉部分内容后重试'],
  'notice.refusalPassed': [
    'The provider takes the whole conversation again, so Cairn asks with nothing left out.',
    '服务商已重新接受完整的对话，Cairn 将用完整内容重新请求。',
  ],
  'notice.withheld.params': [
    '{model} refused the request ({detail}), and took it without its optional settings. Cairn leaves those out for an hour: {names}.',
    '{model} 拒绝了请求（{detail}），去掉可选参数后才接受。Cairn 将在一小时内不再发送：{names}。',
  ],
  'notice.withheld.images': [
    '{model} refused the conversation ({detail}), and took it without the images. It sees only their names.',
    '{model} 拒绝了这段对话（{detail}），去掉图片后才接受。它只能看到图片名称。',
  ],
  'notice.withheld.newest': [
    '{model} refused the conversation ({detail}), and took it without what was added last. The chat still has that, but the model does not see it.',
    '{model} 拒绝了这段对话（{detail}），去掉最近加入的内容后才接受。这些内容仍保留在聊天中，但模型看不到。',
  ],
  'notice.withheld.results': [
    '{model} refused the conversation ({detail}), and took it without the earlier tool calls and results. The chat still has those, but the model does not see them.',
    '{model} 拒绝了这段对话（{detail}），去掉之前的工具调用及结果后才接受。这些内容仍保留在聊天中，但模型看不到。',
  ],
  'notice.withheld.older': [
    '{model} refused the conversation ({detail}), and took only your latest request. The chat still has the rest, but the model does not see it.',
    '{model} 拒绝了这段对话（{detail}），只接受了你最新的请求。其余内容仍保留在聊天中，但模型看不到。',
  ],
  'notice.lowCredit': [
    'The account is low on credit, so each reply is limited to {tokens} tokens.',
    '账户余额不多，每条回复限制为 {tokens} 个 token。',
  ],
  'notice.unfinishedReply': ['The reply ended abnormally, so Cairn asked again', '回复异常结束，已再次请求'],
  'notice.noImages': [
    '{model} does not take images, so it gets only their names.',
    '{model} 不支持图片，只会收到图片名称。',
  ],
  'notice.noTools': ['This model cannot use tools, so it can only chat.', '此模型无法使用工具，只能聊天。'],
  'notice.toolRefused': [
    'The provider refused the schema of the tool {name}, so this model goes without it.',
    '服务商拒绝了工具 {name} 的参数定义，此模型将不使用它。',
  ],
  'notice.reasoningOff': [
    'This model cannot reason and use tools on this protocol, so reasoning is off. The OpenAI Responses protocol allows both.',
    '此模型在当前协议下不能同时思考和使用工具，已关闭思考。改用 OpenAI Responses 协议即可两者兼得。',
  ],
  'notice.effortNearest': [
    'This model does not take that effort setting, so Cairn uses the nearest one.',
    '此模型不接受该思考强度，将改用最接近的一档。',
  ],
  'aside.lost': ['Unfinished reply', '未完成的回复'],
  'aside.lostEstimate': ['Unfinished reply, usage estimated', '未完成的回复（用量为估算）'],
  'notice.effortIgnored': [
    'This model does not take that effort setting, so it uses its own.',
    '此模型不接受该思考强度，将使用其默认值。',
  ],
  'notice.truncated': [
    'The server read only {read} of about {sent} tokens, so the model missed part of the conversation. Raise its context length; for Ollama, set OLLAMA_CONTEXT_LENGTH to 32768 or more.',
    '服务只读取了约 {sent} 个 token 中的 {read} 个，模型漏掉了部分对话。请调大其上下文长度；Ollama 请将 OLLAMA_CONTEXT_LENGTH 设为 32768 或更大。',
  ],
  'notice.continued': [
    'The reply reached the output limit, so Cairn asked for the rest',
    '回复达到输出上限，已请求其余部分',
  ],
  'notice.cutCall': [
    'A call was cut off by the output limit, and was not run',
    '一次调用被输出上限截断，未执行',
  ],
  'notice.emptyReply': ['The reply was empty, so Cairn asked again', '回复为空，已再次请求'],
  'notice.noPrice': [
    'The price of {model} is unknown, so the spending limit cannot count it. Give it a price under "models" in the config.',
    '{model} 的价格未知，花费上限无法计入它。请在配置的“models”下为它设置价格。',
  ],

  'route.vision': ['Routed to {model}: the conversation has images', '已路由到 {model}：对话中有图片'],
  'route.longContext': ['Routed to {model}: the conversation is long', '已路由到 {model}：对话较长'],
  'route.hook': ['Routed to {model} by the router command', '已由路由命令指定 {model}'],
  'route.simple': ['Token saver: a simple task, for {model}', '省 token 模式：简单任务，交给 {model}'],
  'route.medium': ['Token saver: a medium task, for {model}', '省 token 模式：中等任务，交给 {model}'],
  'route.complex': ['Token saver: a complex task, for {model}', '省 token 模式：复杂任务，交给 {model}'],
  'route.reasoning': ['Token saver: a reasoning task, for {model}', '省 token 模式：推理任务，交给 {model}'],
  'route.sorting': ['Sort the message', '判断消息难度'],
  'route.sortFailed': [
    'The token saver could not sort the message ({detail}), and took it as medium',
    '省 token 模式未能判断消息难度（{detail}），按中等处理',
  ],
  'route.hookFailed': [
    'The router command failed ({detail}), so the usual routing applies.',
    '路由命令出错（{detail}），改用常规路由。',
  ],
} as const;
