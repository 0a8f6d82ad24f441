export const historyStrings = {
  'history.failed': [
    'What this call changed could not be recorded yet: {detail} Cairn will try again before the next turn or rewind.',
    '暂时无法记录此调用所做的更改：{detail} Cairn 会在下一轮或下次回退之前重试。',
  ],
  'history.copying': ['Saving a copy, so that this can be undone', '正在保存副本，以便撤销'],
  'history.busy': [
    'Another Cairn process has been using the file history for five minutes. Close it, and try again.',
    '另一个 Cairn 进程已占用文件历史五分钟。请将其关闭后重试。',
  ],
  'history.expired': [
    'The file history of this session has expired to make room, or was cleared. Only the conversation can go back.',
    '此会话的文件历史已因腾出空间而过期，或已被清除。只能回退对话。',
  ],
  'history.expiredBefore': [
    'The file history before turn {turn} has expired to make room, or was cleared. Go back to turn {turn} or later, or rewind only the conversation.',
    '第 {turn} 轮之前的文件历史已因腾出空间而过期，或已被清除。请回退到第 {turn} 轮或之后，或仅回退对话。',
  ],
  'history.undoExpired': [
    'What this rewind replaced has expired from the file history, so it cannot be undone.',
    '此次回退所替换的内容已从文件历史中过期，因此无法撤销。',
  ],
  'history.folderMissing': [
    'The folder {path} is no longer there, so no file was changed. If it was renamed or moved, choose it for this session again, or run cairn rewind inside it. If it was deleted, make an empty folder of that name.',
    '文件夹 {path} 已不存在，因此未更改任何文件。如果它被重命名或移动，请为此会话重新选择它，或在其中运行 cairn rewind。如果它已被删除，请新建一个同名的空文件夹。',
  ],
  'history.damaged': [
    "Cairn's copy of {path} is damaged or gone, so it was left as it is. Restore it from a backup of your own.",
    'Cairn 保存的 {path} 副本已损坏或丢失，因此未作改动。请从你自己的备份中恢复。',
  ],
  'history.blocked': [
    '{path} cannot go back, because it has gone or its old place is taken. Make way, and try again.',
    '{path} 无法回到原处，因为它已不存在或原位置被占用。请腾出位置后重试。',
  ],
  'history.needed': [
    '{path} was not removed, because it may be all that is left of a file that could not be restored.',
    '未删除 {path}，因为它可能是某个无法恢复的文件仅存的内容。',
  ],
  'history.notRestored': ['{path} could not be put back. Try again.', '未能恢复 {path}。请重试。'],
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
  'rewind.edited': ['Edited since, by you or someone else', '此后被你或他人编辑过'],
  'rewind.uncertain': [
    'Perhaps changed by someone else, or moved in from elsewhere',
    '可能是他人所改，或是从别处移入的',
  ],
  'rewind.move': ['Will be moved back', '将被移回'],
  'rewind.lost': ['Cannot be restored: no copy could be kept', '无法恢复：未能保留副本'],
  'rewind.damaged': [
    "Cannot be restored: Cairn's copy is damaged or gone",
    '无法恢复：Cairn 的副本已损坏或丢失',
  ],
  'rewind.blocked': [
    'Cannot go back: it or its folder has gone, or its place is taken',
    '无法回到原处：它或其文件夹已不存在，或原位置被占用',
  ],
  'rewind.needed': [
    'Not removed: may be all that is left of a file that cannot be restored',
    '不会删除：可能是某个无法恢复的文件仅存的内容',
  ],
  'rewind.leftOut': ['Changes here were not recorded', '此处的更改未被记录'],
  'rewind.commands': [
    'If these commands also changed build output, git or anything outside the folder, that cannot be undone:',
    '如果以下命令还更改了构建产物、git 或文件夹之外的内容，这些更改无法撤销：',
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
  'cli.rewind.resumed': [
    'Finished a restore that had been cut short, with {count} {count|path|paths}.',
    '已完成一次被中断的恢复，共 {count} 个路径。',
  ],
  'cli.rewind.followed': [
    "The session's folder has been renamed, and is now {path}.",
    '此会话的文件夹已被重命名，现为 {path}。',
  ],
  'cli.rewind.stays': ['{why}. Left as they are: {names}', '{why}。保持不变：{names}'],
  'cli.rewind.trashed': [
    'In case you need them, the files that were removed or replaced and may be yours ({count}) are in {path}',
    '被删除或替换、且可能属于你的文件（{count} 个）已保存在 {path}，以备不时之需',
  ],
  'cli.rewind.retry': [
    'Once that is put right, run it again to go on.',
    '解决上述问题后，再次运行即可继续。',
  ],
  'cli.rewind.overwrite': [
    'To restore the edited and uncertain files too, run the same command with --overwrite.',
    '如需一并恢复被编辑过或来源不明的文件，请加上 --overwrite 再次运行同一命令。',
  ],
  'cli.rewind.partlyDone': [
    'Only partly rewound: {count} {count|path|paths} restored, and {left} not. To take it back: cairn rewind {id} --undo',
    '仅完成部分回退：恢复了 {count} 个路径，{left} 个未恢复。如需撤销：cairn rewind {id} --undo',
  ],
  'cli.rewind.partlyUndone': [
    'Only partly undone: {count} {count|path|paths} restored, and {left} not.',
    '仅完成部分撤销：恢复了 {count} 个路径，{left} 个未恢复。',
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
