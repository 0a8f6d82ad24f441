export const historyStrings = {
  'history.failed': [
    'What this call changed could not be recorded, so it cannot be undone: {detail}',
    '无法记录此调用所做的更改，因此无法撤销：{detail}',
  ],
  'history.folderTooLarge': [
    'This folder is too large to watch, so what commands change in it cannot be undone. Choose a smaller folder.',
    '此文件夹太大，无法监视，因此命令在其中所做的更改无法撤销。请选择较小的文件夹。',
  ],
  'history.noSuchTurn': [
    'There is no turn {turn}. This session has {count}, and the first is 1.',
    '没有第 {turn} 轮。此会话共有 {count} 轮，从 1 开始计数。',
  ],
  'history.nothingToUndo': [
    'There is no rewind to undo. One can be undone until the next turn starts.',
    '没有可撤销的回退。回退只能在下一轮开始之前撤销。',
  ],
  'history.changedMeanwhile': [
    '{path} has changed since it was shown, so it was left alone. Look at it again.',
    '{path} 在显示之后又被更改，因此未作改动。请重新查看。',
  ],
  'history.notKept': ['The earlier content of {path} is no longer kept.', '{path} 的早期内容已不再保留。'],

  'rewind.turns': [
    '{count} {count|turn leaves|turns leave} the conversation.',
    '将从对话中移除 {count} 轮。',
  ],
  'rewind.restore': ['Will be restored', '将被恢复'],
  'rewind.remove': ['Will be removed', '将被删除'],
  'rewind.edited': ['Edited by someone else since', '此后被他人编辑过'],
  'rewind.uncertain': [
    'Perhaps changed by someone else, or moved in from elsewhere',
    '可能是他人所改，或是从别处移入的',
  ],
  'rewind.lost': ['Cannot be restored', '无法恢复'],
  'rewind.leftOut': ['Ignored or too large, so no copy was kept', '已被忽略或过大，因此未保留副本'],
  'rewind.commands': [
    'What these did outside the folder, to ignored files or to git cannot be undone:',
    '以下命令对文件夹之外、被忽略的文件或 git 所做的更改无法撤销：',
  ],

  'cli.help.rewind': ['put files and the conversation back to before a turn', '将文件和对话回退到某一轮之前'],
  'cli.help.rewindId': ['the session', '会话'],
  'cli.help.toTurn': ['the turn to go back to before; the first is 1', '回退到该轮之前，从 1 开始计数'],
  'cli.help.only': ['only the files, or only the conversation', '仅回退文件（files）或对话（conversation）'],
  'cli.help.overwrite': [
    'also restore files that were edited since, or whose change is of uncertain origin',
    '同时恢复此后被编辑过或更改来源不明的文件',
  ],
  'cli.help.undo': ['take the last rewind back', '撤销上一次回退'],
  'cli.help.rewindYes': ['do not ask', '不再询问'],
  'cli.rewind.noTurn': ['Say where to: --to-turn N, or --undo.', '请指定目标：--to-turn N 或 --undo。'],
  'cli.rewind.needsYes': [
    'Nothing was changed. Add --yes to do this.',
    '未做任何更改。加上 --yes 即可执行。',
  ],
  'cli.rewind.confirm': ['Rewind? [y/N] ', '要回退吗？[y/N] '],
  'cli.rewind.kept': [
    'Left as they are: {names}. To restore these too, undo this and rewind with --overwrite.',
    '以下文件保持不变：{names}。如需一并恢复，请先撤销，再加上 --overwrite 回退。',
  ],
  'cli.rewind.keptOnUndo': [
    'Edited since, and left as they are: {names}.',
    '以下文件此后被编辑过，保持不变：{names}。',
  ],
  'cli.rewind.done': [
    'Rewound, with {count} {count|path|paths} restored. To take it back: cairn rewind {id} --undo',
    '已回退，恢复了 {count} 个路径。如需撤销：cairn rewind {id} --undo',
  ],
  'cli.rewind.undone': [
    'Undone, with {count} {count|path|paths} restored.',
    '已撤销，恢复了 {count} 个路径。',
  ],
} as const;
