export const paletteStrings = {
  'palette.title': ['Command Palette', '命令面板'],
  'palette.search': ['Search actions and sessions', '搜索操作和会话'],
  'palette.actions': ['Actions', '操作'],
  'palette.sessions': ['Sessions', '会话'],
  'palette.empty': ['No action or session matches.', '没有匹配的操作或会话。'],
  'palette.trajectory': ['Show Trajectory', '显示轨迹'],
  'palette.largerText': ['Larger Text', '增大文字'],
  'palette.smallerText': ['Smaller Text', '减小文字'],
  'palette.usualText': ['Default Text Size', '默认文字大小'],
  'palette.lightTheme': ['Theme: Light', '主题：浅色'],
  'palette.darkTheme': ['Theme: Dark', '主题：深色'],
  'palette.systemTheme': ['Theme: System', '主题：跟随系统'],
  'palette.permissions': ['Settings: Permissions', '设置：权限'],
  'palette.memory': ['Settings: Memory', '设置：记忆'],
  'palette.worktrees': ['Settings: Worktrees', '设置：工作树'],

  'shortcuts.title': ['Keyboard Shortcuts', '键盘快捷键'],
  'shortcuts.send': ['Send, or Queue During a Turn', '发送（运行中则排队）'],
  'shortcuts.newLine': ['New Line', '换行'],
  'shortcuts.steer': ['Steer a Running Turn', '引导正在运行的一轮'],

  'settings.textSize': ['Text size', '文字大小'],
  'settings.tips': ['Show tips about features that I have not used', '显示我尚未使用的功能的小贴士'],

  'tip.title': ['Tip', '小贴士'],
  'tip.dismiss': ['Dismiss this tip', '不再显示这条贴士'],
  'tip.turnOff': ['Turn off tips', '关闭小贴士'],
  'tip.palette': ['{keys} finds any action or session.', '按 {keys} 可查找任何操作或会话。'],
  'tip.request': [
    'Select a step in the Trajectory to see the exact request that it sent.',
    '在轨迹中选择一步，即可查看它发送的完整请求。',
  ],
  'tip.worktree': [
    'In a git repository, a worktree lets two sessions work without getting in each other’s way.',
    '在 git 仓库中，工作树可以让两个会话互不干扰地同时工作。',
  ],
  'tip.trajectory-search': [
    'The Trajectory searches every call’s input and output.',
    '轨迹可以搜索每次调用的输入和输出。',
  ],
  'tip.shortcuts': ['{keys} lists the keyboard shortcuts.', '按 {keys} 可查看键盘快捷键。'],
  'tip.larger-text': ['{keys} makes the text larger.', '按 {keys} 可增大文字。'],
} as const;
