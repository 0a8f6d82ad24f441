export const hookStrings = {
  'hook.blocked': [
    'Blocked by the {event} hook “{command}”. {detail}',
    '已被 {event} 钩子“{command}”阻止。{detail}',
  ],
  'hook.stopped': [
    'Stopped by the {event} hook “{command}”. {detail}',
    '已被 {event} 钩子“{command}”停止。{detail}',
  ],
  'hook.allowed': [
    'The {event} hook “{command}” allows the call. {detail}',
    '{event} 钩子“{command}”允许此调用。{detail}',
  ],
  'hook.asks': [
    'The {event} hook “{command}” wants you to decide. {detail}',
    '{event} 钩子“{command}”请你来决定。{detail}',
  ],
  'hook.says': ['The {event} hook “{command}” says: {detail}', '{event} 钩子“{command}”提示：{detail}'],
  'hook.sentBack': [
    'The {event} hook “{command}” has the model go on. {detail}',
    '{event} 钩子“{command}”让模型继续。{detail}',
  ],
  'hook.keepsBlocking': [
    'A hook has sent the answer back {count} times, so the turn ends here. Have it check stop_hook_active.',
    '钩子已退回回答 {count} 次，本轮到此结束。请让它检查 stop_hook_active。',
  ],
  'hook.addedContext': [
    'The {event} hook “{command}” added context.',
    '{event} 钩子“{command}”添加了上下文。',
  ],
  'hook.rewrote': [
    "The {event} hook “{command}” changed the call's arguments.",
    '{event} 钩子“{command}”修改了调用的参数。',
  ],
  'hook.exported': [
    'A SessionStart hook set these variables: {names}',
    'SessionStart 钩子设置了这些变量：{names}',
  ],
  'hook.exportedInSandbox': [
    'A SessionStart hook ran in the sandbox, so only commands that run there get its variables: {names}. To set them for all commands, add the allow rule {rule}.',
    'SessionStart 钩子在沙箱中运行，因此只有沙箱中的命令能获得它设置的变量：{names}。如要对所有命令生效，请添加允许规则 {rule}。',
  ],
  'hook.guardsInSandbox': [
    'The {event} hook “{command}” runs in the sandbox, since the agent changes this folder without asking. It sees its own folder there, but not your other files. If it needs those to decide, add the allow rule {rule}.',
    '由于智能体会不经询问地修改此文件夹，{event} 钩子“{command}”在沙箱中运行。它能看到自己所在的文件夹，但看不到你的其他文件。如果它需要这些文件才能判断，请添加允许规则 {rule}。',
  ],

  'hook.hindered': [
    'The {event} hook “{command}” could not reach something: {detail}',
    '{event} 钩子“{command}”有无法访问的内容：{detail}',
  ],
  'hook.notApproved': [
    'The {event} hook “{command}” did not run: it could run code that the agent has changed, and this computer has no sandbox. To let it run, add the allow rule {rule}.',
    '{event} 钩子“{command}”未运行：它可能运行智能体修改过的代码，而这台电脑没有沙箱。如要让它运行，请添加允许规则 {rule}。',
  ],
  'hook.stoppedForChange': [
    'The {event} hook “{command}” was stopped, because the agent began to change this folder without asking.',
    '{event} 钩子“{command}”已被停止，因为智能体开始不经询问地修改此文件夹。',
  ],
  'hook.exited': [
    'The {event} hook “{command}” failed with status {code}. Fix it or turn it off. {detail}',
    '{event} 钩子“{command}”失败（{code}）。请修复或关闭它。{detail}',
  ],
  'hook.timedOut': [
    'The {event} hook “{command}” gave no answer in {seconds} s. Fix it, or raise its timeout.',
    '{event} 钩子“{command}”在 {seconds} 秒内没有响应。请修复它，或调高其 timeout。',
  ],
  'hook.notStarted': [
    'The {event} hook “{command}” could not be started. Fix it or turn it off. {detail}',
    '{event} 钩子“{command}”无法启动。请修复或关闭它。{detail}',
  ],
  'hook.badOutput': [
    'The {event} hook “{command}” printed JSON that cannot be used. Fix it or turn it off. {detail}',
    '{event} 钩子“{command}”输出的 JSON 无法使用。请修复或关闭它。{detail}',
  ],
  'hook.tooMuchOutput': [
    'The {event} hook “{command}” printed more than {limit} MB and was stopped. Send its output to a file.',
    '{event} 钩子“{command}”的输出超过 {limit} MB，已被停止。请将其输出写入文件。',
  ],
  'hook.tooManyRunning': [
    'The {event} hook “{command}” was skipped, because {limit} hooks are still running. Give them a timeout.',
    '已跳过 {event} 钩子“{command}”，因为仍有 {limit} 个钩子在运行。请为它们设置 timeout。',
  ],
  'hook.endCutShort': [
    'The SessionEnd hooks were stopped after {seconds} s. Move slow work to a Stop hook.',
    'SessionEnd 钩子在 {seconds} 秒后被停止。请将耗时的工作移到 Stop 钩子。',
  ],
  'hook.badEnvFile': [
    'The shell could not run what a SessionStart hook wrote to CLAUDE_ENV_FILE. Write lines like export NAME=value. {detail}',
    'Shell 无法运行 SessionStart 钩子写入 CLAUDE_ENV_FILE 的内容。请按 export NAME=value 的格式书写。{detail}',
  ],

  'hook.waiting': ['It runs once you trust this folder.', '信任此文件夹后才会运行。'],
  'hook.unknownEvent': [
    'Cairn has no event “{event}”, so this never runs. Its events are {events}.',
    'Cairn 没有“{event}”事件，因此它不会运行。可用的事件有 {events}。',
  ],
  'hook.unsupportedType': [
    'Cairn does not run hooks of type “{type}”. Use one of type “command”.',
    'Cairn 不运行“{type}”类型的钩子。请改用“command”类型。',
  ],
  'permit.hook': ['Allowed by a hook', '由钩子允许'],

  'claude.passedOver': [
    '{path}, line {line}: this is ignored: {detail}.',
    '{path} 第 {line} 行：已忽略此项：{detail}。',
  ],
  'claude.modeIgnored': [
    '{path}: another agent’s file cannot choose {mode} mode. Set permissions.mode in your own config.',
    '{path}：其他智能体的文件不能选择 {mode} 模式。请在你自己的配置中设置 permissions.mode。',
  ],
  'error.tooManyFolders': [
    'A session can have {limit} extra folders. Remove some, or add the folder that holds them.',
    '一个会话最多可有 {limit} 个附加文件夹。请移除一些，或改为添加它们的上级文件夹。',
  ],
  'cli.help.addDir': ['also work in this folder; can be repeated', '同时在此文件夹中工作；可重复使用'],
} as const;
