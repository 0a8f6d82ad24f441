export const fileStrings = {
  'tool.edit_sheet': ['Edit spreadsheet', '编辑表格'],
  'tool.notebook_edit': ['Edit notebook', '编辑笔记本'],
  'tool.move_files': ['Move', '移动'],
  'tool.trash_files': ['Move to trash', '移到回收站'],

  'files.locked': [
    'Another session is changing {path}. Try again in a moment.',
    '另一个会话正在修改 {path}。请稍后重试。',
  ],
  'files.costlyPattern': [
    'A pattern can have {stars} stars, and {inName} in one name. Use a simpler one.',
    '匹配模式最多可有 {stars} 个星号，单个名称中最多 {inName} 个。请改用更简单的模式。',
  ],
  'files.notSearchable': ['{path} is a device, pipe or socket.', '{path} 是设备、管道或套接字。'],
  'files.shrinks': ['This removes {percent}% of the file.', '这会删除该文件 {percent}% 的内容。'],
  'files.placeholder': [
    'The line "{line}" looks like a placeholder. The content that it stands for is not kept.',
    '“{line}”这一行像是占位说明，它所代表的内容不会保留。',
  ],

  'files.rename': ['Rename {from} to {to}', '将 {from} 重命名为 {to}'],
  'files.moveFile': ['Move {from} to {to}', '将 {from} 移到 {to}'],
  'files.moveFolder': [
    'Move the folder {from}, with all that is in it, to {to}',
    '将文件夹 {from} 及其全部内容移到 {to}',
  ],
  'files.moveLink': [
    'Move the link {from} to {to}. What it points to stays where it is',
    '将链接 {from} 移到 {to}，它指向的内容保持原位',
  ],
  'files.trashFile': ['Move {path} to the trash', '将 {path} 移到回收站'],
  'files.trashFolder': [
    'Move the folder {path}, with all that is in it, to the trash',
    '将文件夹 {path} 及其全部内容移到回收站',
  ],
  'files.trashLink': [
    'Move the link {path} to the trash. What it points to stays where it is',
    '将链接 {path} 移到回收站，它指向的内容保持原位',
  ],
  'files.systemTrash': [
    'What goes to the trash can be restored from there.',
    '移到回收站的项目可以从那里还原。',
  ],
  'files.ownTrash': [
    'Cairn uses its own trash, not the system’s: {folder}',
    '这些项目将保存在 {folder}，而不是系统回收站。',
  ],
} as const;
