export const shellStrings = {
  'tool.task_list': ['List tasks', '列出后台任务'],
  'tool.task_output': ['Check task', '查看后台任务'],
  'tool.task_stop': ['Stop task', '停止后台任务'],

  'tasks.title': ['Tasks', '后台任务'],
  'tasks.running': ['{count} running', '{count} 个运行中'],
  'tasks.stop': ['Stop {command}', '停止 {command}'],
  'tasks.exitCode': ['Exit code {code}', '退出码 {code}'],
  'tasks.noOutput': ['No output', '没有输出'],
  'tasks.noOutputYet': ['No output yet', '暂无输出'],
} as const;
