export const trajectoryStrings = {
  'phase.wait': ['Model wait', '等待模型'],
  'phase.generation': ['Generation', '生成'],
  'phase.approval': ['Approval wait', '等待批准'],
  'phase.tool': ['Tool', '工具'],

  'trajectory.search': ['Search steps', '搜索步骤'],
  'trajectory.filter': ['Show only', '仅显示'],
  'trajectory.filter.all': ['All', '全部'],
  'trajectory.filter.steps': ['Steps', '步骤'],
  'trajectory.filter.calls': ['Calls', '调用'],
  'trajectory.filter.failed': ['Failures', '失败'],
  'trajectory.filter.asked': ['Approvals', '批准'],
  'trajectory.filter.edits': ['Edits', '编辑'],
  'trajectory.matches': ['{count} {count|match|matches}', '{count} 个匹配项'],
  'trajectory.newest': [
    'The newest {shown} of {count} matches',
    '共 {count} 个匹配项，显示最新的 {shown} 个',
  ],
  'trajectory.noMatch': ['No step or call matches.', '没有匹配的步骤或调用。'],
  'trajectory.later': ['Show later', '显示之后的内容'],
  'trajectory.stepGone': [
    'Step {number} is no longer in this conversation. Its turn may have been rewound.',
    '第 {number} 步已不在此对话中，它所在的一轮可能已被回退。',
  ],
  'trajectory.noRequest': [
    'The log names no protocol for this step, so it has no request to show.',
    '日志中没有记录此步骤的协议，因此没有可显示的请求。',
  ],
  'trajectory.tokenCounts': ['Tokens', 'Token'],
  'trajectory.cacheHits': ['Cache hits', '缓存命中'],
  'trajectory.prompt': ['Prompt', '提示'],
  'trajectory.approval': ['Approval', '批准'],

  'permit.user': ['Allowed by you', '由你允许'],
  'permit.rule': ['Allowed by a rule', '由规则允许'],
  'permit.mode': ['Allowed by {mode} mode', '由“{mode}”模式允许'],
  'permit.asked': ['Why it asked: {reason}', '询问原因：{reason}'],
  'permit.session': ['Saved for the session: {rules}', '已为此会话保存：{rules}'],
  'permit.folder': ['Saved for the folder: {rules}', '已为此文件夹保存：{rules}'],

  'request.show': ['Show request', '查看请求'],
  'request.title': ['Request of step {number}', '第 {number} 步的请求'],
  'request.bytes': ['{count} bytes', '{count} 字节'],
  'request.same': ['Identical to what was sent', '与发送的内容完全一致'],
  'request.unchecked': [
    'Rebuilt from the log, with no digest to check it against',
    '根据日志重建，没有可供核对的摘要',
  ],
  'request.differs': [
    'This is not quite what was sent. Cairn has been updated since, or an image or a line of the log has gone.',
    '这与发送的内容不完全一致：此后 Cairn 已更新，或者某张图片或某行日志已丢失。',
  ],
  'request.shortened': ['Images are shortened here, and copied whole', '图片在此处缩略显示，复制时保持完整'],
  'request.cut': [
    'Its middle is left out here, and copied with the rest',
    '此处省略了中间部分，复制时保持完整',
  ],
} as const;
