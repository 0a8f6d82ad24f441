export const gitStrings = {
  'git.branch': ['Branch: {name}', '分支：{name}'],
  'git.branches': ['Branches', '分支'],
  'git.detached': ['No branch ({name})', '不在分支上（{name}）'],
  'git.findBranch': ['Find or create a branch', '查找或创建分支'],
  'git.create': ['Create {name}', '创建 {name}'],

  'git.scope.uncommitted': ['Uncommitted', '未提交'],
  'git.scope.branch': ['Branch against its base', '分支与基础分支对比'],
  'git.against': ['Branch against {base}', '分支与 {base} 对比'],
  'git.allCommitted': ['Everything is committed.', '所有更改都已提交。'],
  'git.sameAsBase': ['This branch adds nothing to {base}.', '此分支相对于 {base} 没有更改。'],
  'git.noBase': [
    'There is no main or master to compare this branch with.',
    '没有可供对比的 main 或 master 分支。',
  ],
  'git.tooMany': [
    '{count} more are not listed, and will not be committed. Build output belongs in .gitignore.',
    '另有 {count} 个文件未列出，也不会被提交。构建产物应写入 .gitignore。',
  ],
  'git.hint': ['Click a line to comment.', '点击某一行可添加评论。'],
  'git.noLines': ['This file is not text, or is too large to compare.', '此文件不是文本，或过大而无法比较。'],
  'git.secret': ['Secret', '机密'],
  'git.secretHint': [
    'It may hold a key or a password, so it is committed only if you tick it.',
    '其中可能有密钥或密码，只有勾选后才会提交。',
  ],
  'git.choose': ['Commit {name}', '提交 {name}'],
  'git.chooseAll': ['All files', '全部文件'],

  'git.beginCommit': ['Commit…', '提交…'],
  'git.message': ['Commit message', '提交说明'],
  'git.draft': ['Draft a message', '起草说明'],
  'git.drafting': ['Drafting a message…', '正在起草说明…'],
  'git.aside': ['Commit message', '提交说明'],
  'git.commit': ['Commit {count} {count|file|files}', '提交 {count} 个文件'],
  'git.committed': ['Committed as {hash}', '已提交为 {hash}'],
  'git.unsaved': [
    'A commit leaves out the edits that you have not saved: {names}',
    '提交不会包含你尚未保存的修改：{names}',
  ],
  'git.showUnsaved': ['Show', '查看'],
  'git.skipHooks': ['Skip the hooks', '跳过钩子'],
  'git.name': ['Name', '姓名'],
  'git.email': ['Email', '邮箱'],
  'git.saveAndCommit': ['Save and commit', '保存并提交'],

  'git.push': ['Push', '推送'],
  'git.unpushed': [
    '{count} {count|commit is|commits are} not on {remote} yet.',
    '有 {count} 个提交尚未推送到 {remote}。',
  ],
  'git.pushed': ['Every commit is on {remote}.', '所有提交都已在 {remote} 上。'],
  'git.notPublished': ['This branch is not on {remote} yet.', '此分支尚未推送到 {remote}。'],
  'git.pull': ['Pull request', '拉取请求'],
  'git.beginPull': ['Open a pull request…', '创建拉取请求…'],
  'git.openPull': ['Open the pull request', '创建拉取请求'],
  'git.title': ['Title', '标题'],
  'git.body': ['Description', '描述'],
  'git.pull.OPEN': ['Open', '开放中'],
  'git.pull.CLOSED': ['Closed', '已关闭'],
  'git.pull.MERGED': ['Merged', '已合并'],
  'git.checks': ['Checks', '检查'],
  'git.fix': ['Fix the failures', '修复失败项'],
  'git.fixRequest': [
    'Fix the failed checks of pull request #{number}.',
    '请修复拉取请求 #{number} 中未通过的检查。',
  ],

  'git.noRepository': [
    "This session's folder is not in a git repository.",
    '此会话的文件夹不在 Git 仓库中。',
  ],
  'git.cannotList': [
    'Git could not list the changes. Run git status in the terminal to see why.',
    'Git 无法列出更改。请在终端中运行 git status 查看原因。',
  ],
  'git.failed': ['{name} did not work. It said:\n{output}', '{name} 没有成功，它给出的说明是：\n{output}'],
  'git.busy': [
    'Git is still at work on your last click. Wait for that, or cancel it.',
    'Git 仍在处理上一个操作。请等待或取消它。',
  ],
  'git.cancelled': ['Cancelled.', '已取消。'],
  'git.timedOut': [
    'It was stopped after {count} minutes. Try it in the terminal.',
    '操作在 {count} 分钟后被停止。请在终端中尝试。',
  ],
  'git.locked': [
    'Another git is at work here. Try again in a moment. If none is running, delete the .lock file in .git.',
    '另一个 Git 正在操作此仓库，请稍后重试。如果没有 Git 在运行，请删除 .git 中的 .lock 文件。',
  ],
  'git.unfinished': [
    'A {operation} is in progress. Finish or abort it in the terminal, or ask Cairn to.',
    '有一个 {operation} 操作尚未完成。请在终端中完成或中止它，也可以让 Cairn 来做。',
  ],
  'git.conflicts': [
    'Some files have conflicts. Resolve them and run git add in the terminal, or ask Cairn to.',
    '部分文件存在冲突。请解决冲突并在终端中运行 git add，也可以让 Cairn 来做。',
  ],
  'git.changedTool': [
    'Git would run what is in {path}, which the agent could have changed. Check it and use the terminal, or add the allow rule {rule}.',
    'Git 会运行 {path} 中的内容，而智能体可能修改过它。请检查后改用终端，或添加允许规则 {rule}。',
  ],
  'git.hookFailed': [
    'The {name} hook failed, so nothing was done. Fix what it reports, and try again.\n{output}',
    '{name} 钩子失败，因此没有执行操作。请修复它报告的问题后重试。\n{output}',
  ],
  'git.hookRefused': [
    'The {name} hook was not allowed to run, so nothing was done. It could run code that the agent has changed, and this computer has no sandbox.',
    '{name} 钩子未获准运行，因此没有执行操作。它可能运行智能体修改过的代码，而这台电脑没有沙箱。',
  ],

  'git.turnRunning': [
    'Cairn is working in this folder. Change the branch once the turn has ended.',
    'Cairn 正在此文件夹中工作。请在本轮结束后再切换分支。',
  ],
  'git.inWorktree': ['A worktree stays on its own branch.', '工作树固定使用它自己的分支。'],
  'git.inTheWay': [
    'That branch would overwrite your files: {files}. Commit or move them first.',
    '该分支会覆盖你的文件：{files}。请先提交或移走它们。',
  ],
  'git.branchInUse': [
    'That branch is checked out in another worktree. Work there, or choose another.',
    '该分支已在另一个工作树中检出。请在那里工作，或选择其他分支。',
  ],
  'git.branchExists': [
    'That name clashes with a branch that exists. Choose another.',
    '该名称与已有分支冲突。请换一个。',
  ],
  'git.branchGone': [
    'That branch no longer exists. Open the list again.',
    '该分支已不存在。请重新打开列表。',
  ],
  'git.badName': [
    'Git does not take that name. Use letters, digits, - and /.',
    'Git 不接受该名称。请使用字母、数字、- 和 /。',
  ],
  'git.stranded': [
    '{count} {count|commit is|commits are} on no branch, and would be lost. Create a branch here first.',
    '有 {count} 个提交不在任何分支上，切换后会丢失。请先在此处创建分支。',
  ],

  'git.listChanged': [
    'The changes are no longer as they were listed. Look at them, and try again.',
    '更改已与列表不同。请查看后重试。',
  ],
  'git.noIdentity': [
    'Git puts a name and an email address on each commit, and has none for you. These are saved for this repository.',
    'Git 会在每个提交上记录姓名和邮箱，但还没有你的。以下信息将保存到此仓库。',
  ],
  'git.cannotSign': [
    'Git could not sign the commit. Unlock your signing key, or commit in the terminal.',
    'Git 无法为提交签名。请解锁签名密钥，或在终端中提交。',
  ],
  'git.indexBehind': [
    'The commit was made, but git still lists its files as staged. Run git reset in the terminal.',
    '提交已完成，但 Git 仍把这些文件列为已暂存。请在终端中运行 git reset。',
  ],

  'git.noRemote': [
    'There is nowhere to push to. Add a remote with git remote add.',
    '没有可推送的位置。请用 git remote add 添加远程仓库。',
  ],
  'git.noCommit': ['There is nothing to push yet. Commit first.', '还没有可推送的内容。请先提交。'],
  'git.pushDetached': [
    'No branch is checked out. Create one, and push that.',
    '当前不在任何分支上。请先创建分支再推送。',
  ],
  'git.pushBehind': [
    'The remote has commits that you lack, so nothing was pushed. Run git pull in the terminal, or ask Cairn to, and push again.',
    '远程仓库有你本地没有的提交，因此没有推送。请在终端中运行 git pull（也可以让 Cairn 来做），然后再推送。',
  ],
  'git.pushDeclined': [
    'The remote declined the push. If the branch is protected, create another and push that. It said:\n{output}',
    '远程仓库拒绝了推送。如果该分支受保护，请另建分支再推送。它给出的说明是：\n{output}',
  ],
  'git.pushLogin': [
    'Git could not log in to the remote, or may not write to it. Run git push in the terminal, where it can ask you.',
    'Git 无法登录远程仓库，或没有写入权限。请在终端中运行 git push，它会在那里向你询问。',
  ],
  'git.pushUnreached': [
    "The remote could not be reached. Check your connection, and the remote's address with git remote -v.",
    '无法连接远程仓库。请检查网络，并用 git remote -v 核对地址。',
  ],

  'git.noGh': [
    "To open a pull request here, install GitHub's gh program.",
    '如要在这里创建拉取请求，请安装 GitHub 的 gh 程序。',
  ],
  'git.ghLogin': [
    'gh is not logged in to GitHub. Run gh auth login in the terminal.',
    'gh 尚未登录 GitHub。请在终端中运行 gh auth login。',
  ],
  'git.ghUnreached': ['GitHub could not be reached. Check your connection.', '无法连接 GitHub。请检查网络。'],
  'git.ghUnread': ["gh's answer could not be read. Update gh.", '无法读取 gh 的回答。请更新 gh。'],
  'git.notOnGitHub': [
    'This repository is not on GitHub. Open the pull request on its own site.',
    '此仓库不在 GitHub 上。请在它所在的网站上创建拉取请求。',
  ],
  'git.nothingToMerge': [
    'This branch has no commit that its base lacks. Commit first.',
    '此分支没有基础分支之外的提交。请先提交。',
  ],
  'git.noFailures': ['No check is failing any more.', '已经没有未通过的检查。'],
} as const;
