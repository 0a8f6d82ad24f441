export const acpStrings = {
  'acp.help': [
    "be an editor's agent, over the Agent Client Protocol on stdin and stdout",
    '通过标准输入输出上的 Agent Client Protocol 充当编辑器的代理',
  ],
  'acp.help.trust': [
    'trust every folder that the editor opens, while this runs',
    '在运行期间信任编辑器打开的每个文件夹',
  ],
  'acp.notForTerminal': [
    'This command is for an editor to start, and now waits for its messages. Press Ctrl-C to leave.',
    '此命令应由编辑器启动，现在正在等待编辑器的消息。按 Ctrl-C 退出。',
  ],
  'acp.tooLarge': [
    'The editor sent a message of more than {megabytes} MB. Start Cairn again from the editor, and attach less.',
    '编辑器发送的消息超过了 {megabytes} MB。请从编辑器重新启动 Cairn，并减少附件。',
  ],
  'acp.notOpen': [
    'The session {id} is not open here. Load it, or start a new one.',
    '会话 {id} 未在此处打开。请加载它，或新建一个会话。',
  ],
  'acp.otherFolder': [
    'This session works in {path}. Open that folder to go on with it.',
    '此会话的工作文件夹是 {path}。请打开该文件夹以继续。',
  ],
  'acp.badCursor': [
    'This is no cursor of the list of sessions. Ask for the list from its start.',
    '这不是会话列表的游标。请从头获取列表。',
  ],
  'acp.noAudio': ['Cairn takes no audio. Send the words as text.', 'Cairn 不接受音频。请以文字发送。'],
  'acp.trustHint': [
    'Trust the folder in the desktop app, or have the editor start "cairn acp --trust".',
    '请在桌面应用中信任此文件夹，或让编辑器启动“cairn acp --trust”。',
  ],
  'acp.startNew': [
    'The editor chooses the session. Start a new thread there.',
    '会话由编辑器选择。请在编辑器中新建对话。',
  ],
  'acp.openOther': [
    'The editor chooses the session. Open “{title}” ({id}) from its list of threads.',
    '会话由编辑器选择。请从其对话列表中打开“{title}”（{id}）。',
  ],
  'mcp.badGivenServer': [
    "{detail}. Correct this server in the editor's settings.",
    '{detail}。请在编辑器的设置中更正此服务器。',
  ],
  'acp.done': ['Done.', '已完成。'],
  'acp.withRules': ['{answer}: {rules}', '{answer}：{rules}'],
  'acp.acceptPlan': ['Accept, in {mode} mode', '接受，并以{mode}模式执行'],
  'acp.choice': ['Your choice', '你的选择'],
  'acp.ownWords': ['In your own words', '用你自己的话回答'],
} as const;
