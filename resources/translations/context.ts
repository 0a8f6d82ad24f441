export const contextStrings = {
  'notice.contextFull': [
    'The context is {percent}% full. Cairn makes room by itself when it must, or now with /compact.',
    '上下文已使用 {percent}%。Cairn 会在必要时自动腾出空间，也可以现在输入 /compact。',
  ],
  'notice.nothingToCompact': ['The conversation is too short to compact.', '对话太短，无需压缩。'],
  'notice.promptRefitted': [
    'The system prompt was shortened to fit the model’s window.',
    '已缩短系统提示词，以适应模型的上下文窗口。',
  ],
  'notice.noSummary': ['No summary could be had: {detail}', '无法生成摘要：{detail}'],
  'notice.toolRetried': ['Trying {tool} again after a passing fault', '{tool} 遇到暂时性故障，正在重试'],
  'aside.summary': ['Summary', '摘要'],

  'compacted.trim': ['Old results trimmed', '已裁剪较早的结果'],
  'compacted.summary': ['Earlier messages summarised', '已总结较早的消息'],
  'compacted.cut': ['Earlier messages cut', '已移除较早的消息'],
  'compacted.sizes': ['{before} → {after} tokens', '{before} → {after} token'],
  'compacted.hint': [
    'You still see everything. The model now has this in place of the older messages.',
    '你仍能看到全部内容。模型现在以此代替较早的消息。',
  ],

  'compacted.trimHint': [
    'You still see everything. The model now has only the start of the older results.',
    '你仍能看到全部内容。模型现在只保留较早结果的开头。',
  ],
  'compacted.running': ['Making room in the context…', '正在为上下文腾出空间…'],

  'context.title': ['Context', '上下文'],
  'context.button': ['Context: {used}', '上下文：{used}'],
  'context.used': ['{tokens} of {window} tokens', '已用 {tokens} / {window} token'],
  'context.tokens': ['{tokens} tokens', '{tokens} token'],
  'context.noWindow': [
    "This model's window is not known yet. Cairn learns it at the first overflow, or set contextWindow.",
    '尚不知道此模型的窗口大小。Cairn 会在首次溢出时获知，也可以设置 contextWindow。',
  ],
  'context.system': ['Prompt and instructions', '提示词与项目说明'],
  'context.tools': ['Tool descriptions', '工具说明'],
  'context.messages': ['Messages', '消息'],
  'context.results': ['Tool results', '工具结果'],
  'context.free': ['Free', '剩余'],
  'context.compact': ['Compact now', '立即压缩'],

  'queue.title': ['Queued messages', '排队中的消息'],
  'queue.add': ['Queue the message', '将消息加入队列'],
  'queue.placeholder': ['Queue, or steer with {keys}', '加入队列，或按 {keys} 立即引导'],
  'queue.waiting': ['Queued', '排队中'],
  'queue.held': ['Waits for you to send it', '等待你发送'],
  'queue.steering': ['At the next step', '下一步送达'],
  'queue.steer': ['Steer now', '立即引导'],
  'queue.edit': ['Edit the queued message', '编辑排队中的消息'],
  'queue.save': ['Save', '保存'],
  'queue.remove': ['Remove from the queue', '从队列中移除'],
  'queue.images': ['{count} {count|image|images}', '{count} 张图片'],
  'queue.steered': ['You steered: {text}', '你的引导：{text}'],
  'error.queueFull': [
    '{limit} messages are already queued. Remove one, or wait for the turn to end.',
    '已有 {limit} 条消息在排队。请移除一条，或等待本轮结束。',
  ],
  'error.alreadySent': ['That message has already been sent.', '该消息已发送。'],
} as const;
