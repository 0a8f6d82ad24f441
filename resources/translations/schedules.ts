export const scheduleStrings = {
  'automations.title': ['Automations', '自动化'],
  'automations.schedules': ['Schedules', '定时任务'],
  'automations.discovery': ['Discovery', '主动发现'],
  'automations.workflows': ['Workflows', '工作流'],
  'automation.outOfTime': [
    'Stopped after {minutes} minutes, which is the limit for a run that nobody watches. Continue to let it go on.',
    '已在 {minutes} 分钟后停止，这是无人值守运行的上限。点击“继续”可接着运行。',
  ],
} as const;
