export const channelStrings = {
  'channel.help': [
    'Write a task, and I will work on it. /stop stops the work, /new starts another session, and /help lists the other commands.',
    '写下任务，我就会着手处理。/stop 停止工作，/new 开始新会话，/help 列出其他命令。',
  ],
  'channel.textOnly': [
    'I can read only text and rich text here. Please write it out.',
    '我在这里只能阅读文本和富文本，请用文字发送。',
  ],
  'channel.done': ['Done.', '已完成。'],
  'channel.idle': ['Nothing is running.', '当前没有正在进行的工作。'],
  'channel.queued': ['Queued: it starts when the present work is done.', '已排队：当前工作完成后开始。'],
  'channel.dropped': [
    'This message was waiting and did not run. Send it again if you still want it: {text}',
    '这条排队中的消息未执行，如仍需要请重新发送：{text}',
  ],
  'channel.new': ['Your next message starts a new session.', '你的下一条消息将开始新会话。'],
  'channel.opened': ['This chat goes on in session {id}.', '此聊天将在会话 {id} 中继续。'],
  'channel.sessionGone': [
    'This chat’s session was deleted, so another begins.',
    '此聊天的会话已被删除，将开始新会话。',
  ],
  'channel.folderChanged': [
    'The folder for this chat has changed, so another session begins.',
    '此聊天的文件夹已更改，将开始新会话。',
  ],
  'channel.folderChanging': [
    'The folder for this chat has changed. Wait for the present work or /stop it, then send your message again.',
    '此聊天的文件夹已更改。请等待当前工作完成或用 /stop 停止，然后重新发送消息。',
  ],
  'channel.closing': [
    'Cairn is shutting down, which interrupts this work. Write again when it is back.',
    'Cairn 正在关闭，当前工作将中断。请在它恢复后再发消息。',
  ],
  'channel.audited': [
    'The chat’s content audit refused some or all of a message, so that part is left out. Open this session in Cairn to read it in full.',
    '有一条消息的部分或全部内容未通过聊天的内容审查，已被略去。请在 Cairn 中打开此会话查看全文。',
  ],
  'channel.approval.audited': [
    'A call needs your approval, but the chat’s content audit refused the request. Open this session in Cairn to answer it, or write /stop.',
    '有一个调用需要你批准，但该请求未通过聊天的内容审查。请在 Cairn 中打开此会话作答，或发送 /stop。',
  ],
  'channel.cutShort': [
    'A message could not be sent here in full. Open this session in Cairn to read it.',
    '有一条消息无法完整发送到这里。请在 Cairn 中打开此会话查看。',
  ],
  'channel.noExport': [
    'A chat cannot take files. Open this session in Cairn to export it.',
    '无法向聊天发送文件。请在 Cairn 中打开此会话进行导出。',
  ],
  'channel.confined': [
    '/{name} does not work here, because a chat keeps to its own session and folder. Use it in Cairn.',
    '此处无法使用 /{name}，因为聊天仅限于自己的会话和文件夹。请在 Cairn 中使用。',
  ],
  'channel.modeTooHigh': [
    'This chat cannot go above the mode “{mode}”. That is set under channels in Cairn’s config.yaml.',
    '此聊天的模式不能高于“{mode}”。该上限在 Cairn 的 config.yaml 的 channels 中设置。',
  ],

  'channel.approval.how': [
    'Reply “y {code}” to allow or “n {code}” to deny. A reason may follow a no.',
    '回复“y {code}”允许，或“n {code}”拒绝。拒绝时可在后面写明原因。',
  ],
  'channel.allowed': ['Allowed {code}.', '已允许 {code}。'],
  'channel.denied': ['Denied {code}.', '已拒绝 {code}。'],
  'channel.approval.expired': [
    'Nobody answered {code} in time, so it was denied.',
    '{code} 未及时得到答复，已按拒绝处理。',
  ],
  'channel.needsNumber': [
    'Reply with y or n and the number at the end of the request. Nothing else may follow a yes.',
    '请回复 y 或 n，再加上请求末尾的编号。允许时后面不能附加其他内容。',
  ],
  'channel.notOpen': [
    'No approval {code} is open. It may have expired or been answered.',
    '没有编号为 {code} 的待批请求。它可能已过期或已被答复。',
  ],
  'channel.question.text': ['Question {code}: reply in your own words.', '问题 {code}：请用自己的话回复。'],
  'channel.question.one': [
    'Question {code}: reply with an option’s number, or in your own words.',
    '问题 {code}：请回复选项的序号，或用自己的话回复。',
  ],
  'channel.question.several': [
    'Question {code}: reply with the numbers of one or more options, or in your own words.',
    '问题 {code}：请回复一个或多个选项的序号，或用自己的话回复。',
  ],
  'channel.whichQuestion': [
    'Several questions are open. Start your reply with the question’s number.',
    '有多个问题等待答复。请在回复开头写上问题的编号。',
  ],
  'channel.question.expired': [
    'Nobody answered question {code} in time, so the model decides for itself.',
    '问题 {code} 未及时得到答复，将由模型自行决定。',
  ],

  'channel.connected': ['Connected.', '已连接。'],
  'channel.lost': ['The connection was lost. Reconnecting…', '连接已断开，正在重新连接…'],
  'channel.reloaded': ['The changed settings now apply.', '更改后的设置已生效。'],
  'channel.off': ['Turned off, as it is no longer in the config.', '已从配置中移除，现已关闭。'],
  'channel.nobody': [
    'Nobody is obeyed, because channels.{name}.allowedUsers is empty. Write to the bot, and your id will be shown here.',
    'channels.{name}.allowedUsers 为空，因此不会听从任何人。给机器人发一条消息，你的 ID 就会显示在这里。',
  ],
  'channel.stranger': [
    'Ignored a message from {id}. To obey this user, add that id to channels.{name}.allowedUsers in config.yaml.',
    '已忽略来自 {id} 的消息。若要听从此用户，请将该 ID 添加到 config.yaml 的 channels.{name}.allowedUsers。',
  ],
  'channel.sendRefused': [
    'A message to {chat} was refused ({detail}). Check that the bot is in the chat and may send messages.',
    '发往 {chat} 的消息被拒绝（{detail}）。请检查机器人是否在该聊天中并有权发送消息。',
  ],
  'channel.sendFailed': [
    'A message to {chat} was given up after {count} attempts ({detail}). Check that the bot is in the chat and may send messages.',
    '发往 {chat} 的消息在尝试 {count} 次后已放弃（{detail}）。请检查机器人是否在该聊天中并有权发送消息。',
  ],

  'feishu.badAppId': [
    'channels.feishu.appId must be the App ID from the developer console: cli_ and 16 hexadecimal digits.',
    'channels.feishu.appId 必须是开发者后台中的 App ID：cli_ 加 16 位十六进制数字。',
  ],
  'feishu.noSecret': [
    'There is no App Secret. Put it in the variable FEISHU_APP_SECRET, or the one that channels.feishu.appSecretEnv names, and start cairn serve again.',
    '缺少 App Secret。请将其放入环境变量 FEISHU_APP_SECRET（或 channels.feishu.appSecretEnv 指定的变量），然后重新启动 cairn serve。',
  ],
  'feishu.badDomain': [
    'channels.feishu.domain must be feishu, lark or an https:// address.',
    'channels.feishu.domain 必须是 feishu、lark 或以 https:// 开头的地址。',
  ],
  'feishu.refused': [
    '{domain} refused the app ({detail}). Check the App ID, the App Secret and the domain, and that the app has a bot and is published. Cairn keeps trying.',
    '{domain} 拒绝了此应用（{detail}）。请检查 App ID、App Secret 和域名，并确认应用已启用机器人且已发布。Cairn 会继续尝试。',
  ],
  'feishu.unreachable': [
    'Cannot connect to {domain} ({detail}). Check the network, and that the app receives events through a persistent connection. Cairn keeps trying.',
    '无法连接到 {domain}（{detail}）。请检查网络，并确认应用使用长连接接收事件。Cairn 会继续尝试。',
  ],
} as const;
