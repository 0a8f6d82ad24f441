export const worktreeStrings = {
  'settings.worktrees': ['Worktrees', '工作树'],
  'worktree.title': ['Worktree', '工作树'],
  'worktree.about': [
    'A worktree stays until you remove it, even if its session is deleted.',
    '工作树会一直保留到你移除它为止，即使其会话已被删除。',
  ],
  'worktree.none': [
    'None yet. Choose one when you start a session in a git repository.',
    '还没有工作树。在 git 仓库中新建会话时可以选用。',
  ],
  'worktree.choose': ['Work in a separate worktree', '在独立的工作树中工作'],
  'worktree.choose.hint': [
    'It starts from the latest commit, without uncommitted changes',
    '从最新提交开始，不包含未提交的更改',
  ],
  'worktree.offer': [
    'Another session is working in this repository. A worktree keeps their changes apart.',
    '另一个会话正在此仓库中工作。工作树可以把两者的更改分开。',
  ],
  'worktree.use': ['Use a worktree', '使用工作树'],
  'worktree.project': ['Project', '项目'],
  'worktree.folder': ['Folder', '文件夹'],
  'worktree.toMerge': ['To merge: {list}', '待合并：{list}'],
  'worktree.commits': ['{count} {count|commit|commits}', '{count} 个提交'],
  'worktree.files': ['{count} uncommitted {count|file|files}', '{count} 个未提交的文件'],
  'worktree.merged': ['Everything here is in {name}.', '这里的所有内容都已在 {name} 中。'],
  'worktree.detached': [
    'The project is not on a branch. Check one out to merge into it.',
    '项目当前不在任何分支上。请先检出一个分支再合并。',
  ],
  'worktree.merge': ['Merge into {name}', '合并到 {name}'],
  'worktree.remove': ['Remove worktree', '移除工作树'],
  'worktree.remove.hint': ['Ignored files go to the trash.', '被忽略的文件会移到回收站。'],
  'worktree.remove.ask': ['Remove…', '移除…'],
  'worktree.remove.confirm': [
    'Remove it without merging? Uncommitted and ignored files go to the trash. Commits that no other branch has stay on their branch.',
    '不合并就移除吗？未提交和被忽略的文件会移到回收站，其他分支没有的提交会保留在原分支上。',
  ],
  'worktree.remove.anyway': ['Remove anyway', '仍然移除'],
  'worktree.kept.files': [
    'Files that the project lacks are in the trash: {path}',
    '项目中没有的文件已移到回收站：{path}',
  ],
  'worktree.kept.branches': ['Unmerged commits stay on {list}.', '未合并的提交保留在 {list} 上。'],
  'worktree.kept.copy': ['Copy path', '复制路径'],
  'worktree.resumed': ['An interrupted merge has now been finished.', '之前中断的合并现已完成。'],
  'worktree.interrupted': [
    'A merge was interrupted. Merge again to finish it.',
    '上次合并被中断。请再次合并以完成。',
  ],
  'worktree.editedSince': [
    'These files in {path} were edited since, and were left as they are.',
    '{path} 中的以下文件此后被编辑过，已保持原样。',
  ],
  'worktree.halfWritten': [
    'A half-written file is in the trash: {path}',
    '一个未写完的文件已移到回收站：{path}',
  ],
  'worktree.conflict': [
    'Nothing was merged: both sides changed these files.',
    '未进行合并：双方都修改了以下文件。',
  ],
  'worktree.blocked': [
    'Nothing was merged: it would overwrite these uncommitted files in {path}. Commit or move them first.',
    '未进行合并：这会覆盖 {path} 中以下未提交的文件。请先提交或移走它们。',
  ],
  'worktree.more': ['and {count} more', '以及另外 {count} 个'],
  'worktree.resolve': ['Ask the agent to resolve', '让智能体解决'],
  'worktree.resolve.prompt': [
    'Merge {name} into this branch, resolve the conflicts, and commit the result.',
    '请把 {name} 合并到当前分支，解决冲突并提交结果。',
  ],

  'worktree.settingUp': ['Setting up the worktree: {command}', '正在初始化工作树：{command}'],
  'worktree.helperHeldBack': [
    'Git needs a filter or a merge driver here, which could run code that the agent has changed. To let it run, add the allow rule {rule}.',
    'Git 在此需要过滤器或合并驱动，而它可能运行智能体修改过的代码。如要让它运行，请添加允许规则 {rule}。',
  ],
  'worktree.setupFailed': [
    'The worktree’s set-up command failed ({command}, exit {code}), and the session goes on without it. {output}',
    '工作树的初始化命令失败（{command}，退出码 {code}），会话将继续进行。{output}',
  ],
  'worktree.setupTimedOut': [
    'The worktree’s set-up command was stopped after {count} minutes ({command}), and the session goes on without it. {output}',
    '工作树的初始化命令在 {count} 分钟后被终止（{command}），会话将继续进行。{output}',
  ],

  'worktree.notRepository': [
    'A worktree needs the top folder of a git repository. Choose that folder, or start without a worktree.',
    '工作树需要 git 仓库的顶层文件夹。请选择该文件夹，或不使用工作树。',
  ],
  'worktree.noCommit': [
    'This repository has no commit to start from. Make one, or start without a worktree.',
    '此仓库还没有任何提交。请先提交一次，或不使用工作树。',
  ],
  'worktree.untrusted': [
    'This repository has git run programs of its own ({names}). Trust the folder first.',
    '此仓库会让 git 运行它自己的程序（{names}）。请先信任该文件夹。',
  ],
  'worktree.gitFailed': ['git {name} failed: {detail}', 'git {name} 失败：{detail}'],
  'worktree.unfinished': [
    '{path} is in the middle of a merge or a rebase, or is not on a branch. Finish that first.',
    '{path} 正在合并或变基，或不在任何分支上。请先处理完。',
  ],
  'worktree.projectBusy': [
    'A session is working in the project’s folder. Merge when it has finished.',
    '有会话正在项目文件夹中工作。请等它结束后再合并。',
  ],
  'worktree.otherBranch': [
    'The project is no longer on {name}. Check its branch, and merge again.',
    '项目已不在 {name} 分支上。请确认其分支后再合并。',
  ],
  'worktree.locked': [
    'Another git is at work in this repository. Try again when it has finished. If none is running, delete {path} first.',
    '另一个 git 正在此仓库中运行。请等它结束后重试。如果没有 git 在运行，请先删除 {path}。',
  ],
  'worktree.movedMeanwhile': [
    'The branch in {path} changed during the merge. Merge again.',
    '{path} 的分支在合并期间发生了变化。请再次合并。',
  ],
  'worktree.oldGit': [
    'Both sides have new commits, and merging them needs git 2.38 or later. Update git, or merge {name} into the worktree first.',
    '双方都有新的提交，合并它们需要 git 2.38 或更高版本。请更新 git，或先把 {name} 合并到工作树中。',
  ],
  'worktree.unmerged': [
    'This worktree has work that the project lacks. Merge it first, or confirm that you want to remove it anyway.',
    '此工作树中还有项目里没有的内容。请先合并，或确认仍要移除。',
  ],
  'worktree.unknown': [
    '{path} is not one of Cairn’s worktrees. It may have been removed.',
    '{path} 不是 Cairn 的工作树，可能已被移除。',
  ],
} as const;
