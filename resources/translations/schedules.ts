export const scheduleStrings = {
  'automations.title': ['Automations', '自动化'],
  'automations.schedules': ['Schedules', '定时任务'],
  'automations.discovery': ['Discovery', '主动发现'],
  'automations.workflows': ['Workflows', '工作流'],
  'automation.outOfTime': [
    'Stopped after {minutes} minutes, which is the limit for a run that nobody watches. Continue to let it go on.',
    '已在 {minutes} 分钟后停止，这是无人值守运行的上限。点击“继续”可接着运行。',
  ],
  'automation.staying': ['Cairn stays open to run your automations', 'Cairn 保持运行，以执行你的自动化任务'],
  'automation.quitTitle': ['Quit, and stop running automations?', '要退出并停止运行自动化任务吗？'],
  'automation.quitting': [
    'No automation runs while Cairn is closed, unless “cairn serve” is running. Close the window instead to keep them going.',
    'Cairn 退出后，自动化任务不会运行，除非“cairn serve”正在运行。如需继续运行，请只关闭窗口。',
  ],
} as const;
