/** `{name}` is a remote's name in the config, and `{task}` is the id that a task has there. */
export const delegationStrings = {
  'tool.cloud_delegate': ['Delegate', '委派'],
  'approval.title.tool.cloud_delegate': [
    'Hand this task to another machine?',
    '要把此任务交给另一台机器吗？',
  ],
  'approval.title.remote.request': ['Allow this on the remote?', '要允许在远程服务器上执行此操作吗？'],
  'trajectory.progress': ['Progress', '进度'],
  'extensions.kind.remote': ['Remotes', '远程服务器'],
  'extensions.empty.remote': [
    'No remotes. To hand tasks to Shannon or to another Cairn, name it under remotes in config.yaml.',
    '没有远程服务器。如需把任务交给 Shannon 或另一个 Cairn，请在 config.yaml 的 remotes 下添加。',
  ],

  'remote.leaves': ['The task leaves this machine, for {name}.', '任务将离开本机，发送到 {name}。'],
  'remote.toShannon': [
    'To {name}: Shannon at {url} ({strategy}).',
    '发送到 {name}：位于 {url} 的 Shannon（{strategy}）。',
  ],
  'remote.toCairn': ['To {name}: Cairn at {url}.', '发送到 {name}：位于 {url} 的 Cairn。'],
  'remote.inFolder': ['Folder there: {folder}', '远程文件夹：{folder}'],
  'remote.inMode': ['Mode there: {mode}', '远程模式：{mode}'],

  'remote.request': ['Request of a remote', '远程服务器的请求'],
  'remote.askedBy': ['Asked by {name}, and done at {url}.', '由 {name} 请求，在 {url} 上执行。'],
  'remote.withTool': ['Tool: {tool}', '工具：{tool}'],
  'remote.planReady': [
    'It has a research plan, and waits for your approval. Denying it cancels the task.',
    '研究计划已就绪，等待你批准。拒绝将取消任务。',
  ],
  'remote.wantsApproval': ['It waits for your approval to go on.', '它在等待你批准后继续。'],

  'remote.started': ['Started on {name}', '已在 {name} 上开始'],
  'remote.waiting': ['Waiting for approval', '等待批准'],
  'remote.asks': ['It has a question', '它有一个问题'],
  'remote.allowed': ['Allowed', '已允许'],
  'remote.denied': ['Denied', '已拒绝'],
  'remote.reconnecting': ['The stream broke off; reconnecting', '事件流已中断，正在重新连接'],
  'remote.polling': ['No stream; asking for the result at intervals', '没有事件流，改为定时查询结果'],
  'remote.retrying': ['{name} does not answer; trying again', '{name} 没有响应，正在重试'],

  'remote.noKey': [
    'The key of {name} is missing. Set the variable {variable} before you start Cairn.',
    '缺少 {name} 的密钥。请在启动 Cairn 前设置变量 {variable}。',
  ],
  'remote.badKey': [
    'The variable {variable} holds characters that no key has. Copy the key of {name} again.',
    '变量 {variable} 含有密钥中不应出现的字符。请重新复制 {name} 的密钥。',
  ],
  'remote.keyRefused': [
    '{name} refused the key. Check the variable that remotes.{name}.apiKeyEnv names.',
    '{name} 拒绝了密钥。请检查 remotes.{name}.apiKeyEnv 指定的变量。',
  ],
  'remote.unreachable': [
    '{name} could not be reached at {url} ({detail}). Check that it runs, and its address.',
    '无法连接位于 {url} 的 {name}（{detail}）。请确认它正在运行且地址正确。',
  ],
  'remote.silent': [
    '{name} did not answer within {seconds} s. Check that it runs, and the network.',
    '{name} 在 {seconds} 秒内没有响应。请确认它正在运行且网络正常。',
  ],
  'remote.redirected': [
    '{name} answered with a redirect, which is not followed, so that its key goes nowhere else. Put the final address in remotes.{name}.url.',
    '{name} 返回了重定向。为避免密钥发往别处，不会跟随。请在 remotes.{name}.url 中填写最终地址。',
  ],
  'remote.httpStatus': [
    '{name} answered with HTTP {status}: {detail}',
    '{name} 返回了 HTTP {status}：{detail}',
  ],
  'remote.notUnderstood': [
    'The answer from {url} is not that of a {kind} server. Check url and kind under remotes.{name}.',
    '{url} 的响应不像来自 {kind} 服务器。请检查 remotes.{name} 下的 url 和 kind。',
  ],
  'remote.tooLarge': [
    '{name} sent more than {limit} MB in one answer. Read it there, or ask for less.',
    '{name} 的单个响应超过 {limit} MB。请在远程服务器上查看，或减少请求的内容。',
  ],
  'remote.tooSlow': [
    '{name} did not finish within {seconds} s. Raise remotes.{name}.timeoutSeconds, or give it less to do.',
    '{name} 未在 {seconds} 秒内完成。请调高 remotes.{name}.timeoutSeconds，或减少任务量。',
  ],
  'remote.failed': ['The task did not succeed on {name}: {detail}', '任务在 {name} 上未成功：{detail}'],
  'remote.takenOver': [
    'Somebody there has gone on with session {task}, or rewound it. Read it there.',
    '远程服务器上有人继续或回退了会话 {task}。请在那里查看。',
  ],
  'remote.empty': ['{name} finished the task, and gave no result.', '{name} 已完成任务，但没有给出结果。'],
  'remote.planDenied': ['The research plan was not approved. {detail}', '研究计划未获批准。{detail}'],
  'remote.noApprovalId': [
    '{name} wants an approval ({detail}) and gave no id to answer it by. Turn its approval policy off for this use.',
    '{name} 需要批准（{detail}），但没有提供用于答复的 ID。请为此用途关闭其审批策略。',
  ],
  'remote.cancelled': ['Task {task} on {name} was cancelled.', '已取消 {name} 上的任务 {task}。'],
  'remote.notCancelled': [
    '{name} has not confirmed that task {task} is cancelled, so it may still run. Check it there.',
    '{name} 尚未确认任务 {task} 已取消，它可能仍在运行。请在远程服务器上检查。',
  ],
  'remote.maybeStarted': [
    '{name} had not answered yet, so the task may have started. Check it there.',
    '{name} 尚未响应，任务可能已经开始。请在远程服务器上检查。',
  ],
  'remote.missingTools': ['It does not offer these tools: {tools}.', '它不提供这些工具：{tools}。'],
  'remote.whichOne': ['Give remote as one of: {known}.', '请把 remote 设为以下之一：{known}。'],
} as const;
