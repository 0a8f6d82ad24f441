export const storageStrings = {
  'settings.storage': ['Storage', '存储'],
  'palette.storage': ['Settings: Storage', '设置：存储'],
  'storage.measuring': ['Measuring…', '正在统计…'],
  'storage.total': ['Cairn uses {size} in {path}', 'Cairn 在 {path} 中占用了 {size}'],
  'storage.partial': [
    'Some folders could not be read, so Cairn may use more than is shown.',
    '有些文件夹无法读取，实际占用可能比显示的更多。',
  ],
  'storage.ofBudget': ['{size} of {budget}', '{size} / {budget}'],

  'storage.history': ['File history', '文件历史'],
  'storage.history.hint': ['Copies that let you undo changes to your files', '用于撤销文件更改的副本'],
  'storage.trash': ['Trash', '回收站'],
  'storage.trash.none': ['The trash is empty', '回收站是空的'],
  'storage.sessions': ['Sessions', '会话'],
  'storage.sessions.hint': ['Conversations, with their images and attachments', '对话及其图片和附件'],
  'storage.copies': ['Comparisons', '对比'],
  'storage.copies.hint': [
    'Copies of folders, until you keep one attempt or none',
    '文件夹的副本，在你保留一个尝试或全部放弃后清除',
  ],
  'storage.worktrees': ['Worktrees', '工作树'],
  'storage.worktrees.hint': ['Separate copies of projects that sessions work in', '供会话使用的项目独立副本'],
  'storage.caches': ['Caches', '缓存'],
  'storage.caches.hint': ['What helps Cairn start and search quickly', '用于加快 Cairn 启动和搜索的数据'],
  'storage.other': ['Everything else', '其他'],
  'storage.other.hint': ['Settings, memories, plugins and the window’s data', '设置、记忆、插件和窗口数据'],

  'storage.budget': ['Budget for file history, in GB', '文件历史的空间上限（GB）'],
  'storage.budget.hint': [
    'When it is full, the oldest turns expire. Cairn asks before changing what it has no copy of, so a larger budget means fewer questions.',
    '达到上限后，最早的轮次会过期。Cairn 在更改没有副本的文件之前会先询问，因此上限越大，询问越少。',
  ],
  'storage.budget.confirm': [
    'File history uses more than {budget}. The oldest turns will expire until it fits, and their changes to your files can then no longer be undone.',
    '文件历史已超过 {budget}。最早的轮次将会过期，直到不再超出上限；这些轮次对文件的更改将无法再撤销。',
  ],
  'storage.budget.lower': ['Lower the budget', '降低上限'],
  'storage.budget.done': ['The budget is saved.', '空间上限已保存。'],
  'storage.badBudget': [
    'The budget must be a number of gigabytes from {min} to {max}, such as 10.',
    '空间上限必须是 {min} 到 {max} 之间的数字（单位 GB），例如 10。',
  ],

  'storage.clear.ask': ['Clear…', '清除…'],
  'storage.clear.confirm': [
    'You will no longer be able to undo or rewind the changes that any session has made to your files so far, except in a turn that is still running. Your files and conversations stay as they are.',
    '清除后，所有会话至今对文件所做的更改都将无法再撤销或回退，仍在进行的轮次除外。你的文件和对话保持不变。',
  ],
  'storage.clear': ['Clear file history', '清除文件历史'],
  'storage.clear.done': ['File history is cleared.', '文件历史已清除。'],

  'storage.empty.ask': ['Empty…', '清空…'],
  'storage.empty.confirm': [
    'This deletes {items} for good ({size}). Nothing can bring back what is deleted, not even undoing a turn or a rewind.',
    '将永久删除 {items}（{size}）。删除后无法找回，撤销某一轮或某次回退也不能恢复。',
  ],
  'storage.empty': ['Delete for good', '永久删除'],
  'storage.empty.done': ['Deleted for good.', '已永久删除。'],
  'storage.empty.kept': [
    'Deleted, except for {count} {count|item|items} that arrived or changed meanwhile.',
    '已删除，但保留了其间新放入或有变动的 {count} 项。',
  ],
  'storage.count.sessions': ['{count} {count|session|sessions}', '{count} 个会话'],
  'storage.count.memories': ['{count} {count|memory|memories}', '{count} 条记忆'],
  'storage.count.workflows': ['{count} {count|workflow|workflows}', '{count} 个工作流'],
  'storage.count.files': ['{count} {count|file or folder|files or folders}', '{count} 个文件或文件夹'],
  'storage.count.other': ['{count} other {count|item|items}', '{count} 个其他项目'],
  'storage.count.separator': [', ', '、'],
  'storage.showTrash': ['Show the trash folder', '显示回收站文件夹'],
  'storage.working': ['Working…', '正在处理…'],
  'storage.notDeleted': [
    'Could not delete all of {path} ({detail}). Close any program that uses it, check that it belongs to you, and empty the trash again.',
    '未能完全删除 {path}（{detail}）。请关闭正在使用它的程序，确认它属于你，然后再次清空回收站。',
  ],
  'storage.desktopOnly': [
    'Only the desktop app can show a folder. The trash is at {path}.',
    '只有桌面应用才能显示文件夹。回收站位于 {path}。',
  ],
} as const;
