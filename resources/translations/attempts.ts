/** What the engine says about comparisons. */
export const attemptStrings = {
  'compare.ready': [
    'The {count} attempts have ended. Type /keep to see them, /keep 1 to go on with the first, or /keep none.',
    '{count} 个尝试已结束。输入 /keep 查看，输入 /keep 1 以第一个继续，或输入 /keep none 全部放弃。',
  ],
  'compare.isOpen': [
    'A comparison is waiting for your choice. Keep one attempt or none first, on its card or with /keep.',
    '有一项对比正等待你的选择。请先在其卡片上或用 /keep 保留一个尝试，或全部放弃。',
  ],
  'compare.wouldEnd': [
    'You have not kept any of the compared attempts. Their work is thrown away for good as soon as a message is sent.',
    '你还没有保留任何一个对比中的尝试。一旦发出消息，它们的成果就会被永久丢弃。',
  ],
  'compare.noneOpen': ['This session has no open comparison.', '此会话没有待选择的对比。'],
  'compare.noSuchAttempt': [
    'The open comparison has no such attempt. /keep lists them.',
    '当前对比中没有这个尝试。可用 /keep 列出所有尝试。',
  ],
  'compare.notStarted': [
    'That attempt never started, so there is nothing to keep. Continue the comparison, or keep none.',
    '该尝试从未开始，没有可保留的内容。请继续对比，或全部放弃。',
  ],
  'compare.copyGone': [
    'The copy at {path} has gone, so this attempt cannot be kept. Keep another one, or none.',
    '位于 {path} 的副本已不存在，无法保留此尝试。请保留其他尝试，或全部放弃。',
  ],
  'compare.tooLarge': [
    '{path} is too large to copy for each attempt: it has over {files} files or {gigabytes} GB. Choose a smaller folder.',
    '{path} 太大，无法为每个尝试复制：超过 {files} 个文件或 {gigabytes} GB。请选择较小的文件夹。',
  ],
  'compare.noRoom': [
    'The copies need {needed} MB, and {free} MB is free. Make room, or compare fewer attempts.',
    '这些副本需要 {needed} MB，而可用空间为 {free} MB。请腾出空间，或减少尝试的数量。',
  ],
  'compare.notApplied': [
    'Some files could not be changed, so the others were put back. The comparison is still open.',
    '有些文件无法更改，因此其余文件已还原。对比仍然有效。',
  ],
  'compare.conflict': [
    'Nothing was changed, because you and the attempt have both changed {files}. Undo your change there, or keep another attempt.',
    '未做任何更改，因为你和该尝试都更改了 {files}。请撤销你在那里的更改，或保留其他尝试。',
  ],
  'compare.withoutGit': [
    'The repository at {path} is too large to copy, so the attempts get this folder alone. Git, and packages installed above the folder, do not work for them or for the check.',
    '位于 {path} 的仓库太大，无法复制，因此各个尝试只得到此文件夹。Git 以及安装在此文件夹之上的软件包，对它们和检查都不可用。',
  ],
  'compare.left': ['Not all of the attempt’s work came over. {detail}', '该尝试的成果没有全部带入。{detail}'],
  'compare.left.names': [
    'Your folder lacks its changes to {names}.',
    '它对 {names} 的更改没有进入你的文件夹。',
  ],
  'compare.left.commits': [
    'Its {count} {count|commit is|commits are} not in your repository, only the files as it left them.',
    '它的 {count} 个提交没有进入你的仓库，只带入了它最后留下的文件。',
  ],
  'compare.left.saved': [
    'Apart from installed packages, what stayed behind is saved in {path} until you empty Cairn’s trash.',
    '除已安装的软件包外，未带入的内容都保存在 {path}，直到你清空 Cairn 的回收站。',
  ],
  'compare.commitsNotSaved': [
    'The attempt’s commits could not be saved to {path}, so nothing was changed. Make room on that disk, and keep it again.',
    '无法把该尝试的提交保存到 {path}，因此未做任何更改。请在该磁盘上腾出空间，然后再次保留。',
  ],
  'compare.spent': ['Attempt {number}', '尝试 {number}'],

  'reason.original': [
    "The user's folder stays as it is until they keep an attempt. Use {path} in this attempt's copy.",
    '在用户保留某个尝试之前，其文件夹保持不变。请使用此尝试副本中的 {path}。',
  ],
  'reason.besideCopy': [
    "An attempt may only read the user's other folders. It can change its own copy, {path}.",
    '尝试只能读取用户的其他文件夹。它可以更改自己的副本 {path}。',
  ],
  'reason.otherCopy': [
    "That is not this attempt's copy. Its own is {path}.",
    '那不是此尝试的副本。它自己的副本是 {path}。',
  ],

  'slash.keep': ['Show the attempts of a comparison, or keep one', '显示对比中的各个尝试，或保留其中一个'],
  'keep.argument': ['[number | none]', '[编号 | none]'],
  'keep.title': ['Attempts', '尝试'],
  'keep.figures': [
    '{steps} {steps|step|steps}, {files} changed {files|file|files}',
    '{steps} 步，更改了 {files} 个文件',
  ],
  'keep.passed': ['The check passed', '检查通过'],
  'keep.failed': ['The check failed', '检查未通过'],
  'keep.changedTests': ['It changed the tests: {names}', '它更改了测试：{names}'],
  'keep.notBrought': ['Not brought over: {names}', '不会带回：{names}'],
  'keep.commits': ['{count} {count|commit|commits}', '{count} 个提交'],
  'keep.kept': [
    'Kept attempt {number}, which changed {files} {files|file|files}.',
    '已保留尝试 {number}，它更改了 {files} 个文件。',
  ],
  'keep.discarded': ['Kept none. Your folder is as it was.', '已全部放弃。你的文件夹保持原样。'],
} as const;
