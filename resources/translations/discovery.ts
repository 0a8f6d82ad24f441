export const discoveryStrings = {
  'discovery.intro': [
    'While you are away, Cairn looks for one worthwhile piece of work and does it in a git worktree. Your files stay as they are until you apply the result.',
    '你离开时，Cairn 会寻找一件值得做的事，并在 git 工作树中完成。在你应用结果之前，你的文件保持不变。',
  ],
  'discovery.add': ['Add project', '添加项目'],
  'discovery.empty': ['Discovery is not on for any project.', '尚未为任何项目开启主动发现。'],
  'discovery.focus': ['Focus (optional)', '关注点（可选）'],
  'discovery.focusHint': ['Missing tests, or docs that have gone stale', '缺少的测试，或已过时的文档'],
  'discovery.runsPerDay': ['Runs a day', '每日运行次数'],
  'discovery.runsHint': ['At most one an hour.', '每小时最多一次。'],
  'discovery.costPerDay': ['Daily cost limit (US$)', '每日费用上限（美元）'],
  'discovery.costHint': ['It also stops a run in progress.', '达到上限时，进行中的运行也会停止。'],
  'discovery.mode.normal': [
    'It asks before each edit and command. What you do not answer in 5 minutes is denied.',
    '每次编辑和运行命令前都会询问。5 分钟内未答复即视为拒绝。',
  ],
  'discovery.mode.edits': [
    'It edits its worktree freely, and asks before commands such as your tests. What you do not answer in 5 minutes is denied.',
    '可直接编辑自己的工作树，运行测试等命令前会询问。5 分钟内未答复即视为拒绝。',
  ],
  'discovery.mode.auto': [
    'It edits its worktree, and runs commands in the sandbox where there is one. What still asks is denied after 5 minutes.',
    '可直接编辑自己的工作树，有沙箱时在沙箱中运行命令。仍需询问的操作 5 分钟后视为拒绝。',
  ],
  'discovery.turnOn': ['Turn on', '开启'],
  'discovery.turnOff': ['Turn off', '关闭'],
  'discovery.edit': ['Edit', '编辑'],
  'discovery.runNow': ['Run now', '立即运行'],
  'discovery.openSession': ['Open session', '打开会话'],
  'discovery.removed': ['Removed discovery for {name}.', '已移除 {name} 的主动发现。'],
  'discovery.used': [
    'Last 24 hours: {runs} of {runsPerDay} {runsPerDay|run|runs}, {cost} of {limit}',
    '过去 24 小时：运行 {runs}/{runsPerDay} 次，费用 {cost}/{limit}',
  ],

  'discovery.wait.off': ['Off. It runs only when you ask.', '已关闭，仅在你手动运行时执行。'],
  'discovery.wait.running': ['Looking for something worth doing…', '正在寻找值得做的事…'],
  'discovery.wait.otherRun': ['Waiting for another project’s run to end.', '正在等待另一个项目的运行结束。'],
  'discovery.wait.review': [
    'Waiting for you to apply or discard a report.',
    '正在等待你应用或丢弃一份报告。',
  ],
  'discovery.wait.cost': [
    'The day’s cost limit is reached. Waiting until {time}.',
    '已达到每日费用上限，等待至 {time}。',
  ],
  'discovery.wait.runs': [
    'The day’s runs are used up. Waiting until {time}.',
    '每日运行次数已用完，等待至 {time}。',
  ],
  'discovery.wait.hour': [
    'It runs at most once an hour. Waiting until {time}.',
    '每小时最多运行一次，等待至 {time}。',
  ],
  'discovery.wait.agent': [
    'Waiting until no session has run for 5 minutes.',
    '正在等待所有会话空闲 5 分钟。',
  ],
  'discovery.wait.user': ['Waiting until you have been away for 5 minutes.', '将在你离开 5 分钟后运行。'],
  'discovery.wait.change': [
    'It found nothing last time, and sleeps until the project changes.',
    '上次没有发现可做的事，项目有变动后才会再次运行。',
  ],
  'discovery.wait.fault': ['It cannot run now.', '目前无法运行。'],
  'discovery.working': ['Working on: {title}', '正在处理：{title}'],
  'discovery.asking': ['Waiting for your answer in its session.', '正在其会话中等待你的答复。'],

  'discovery.status.looking': ['Looking', '寻找中'],
  'discovery.status.working': ['Working', '处理中'],
  'discovery.status.ready': ['To review', '待审阅'],
  'discovery.status.applied': ['Applied', '已应用'],
  'discovery.status.discarded': ['Discarded', '已丢弃'],
  'discovery.status.nothing': ['Nothing to change', '无需改动'],
  'discovery.status.stopped': ['Stopped', '已停止'],
  'discovery.status.failed': ['Failed', '失败'],
  'discovery.earlier': ['{count} earlier {count|run|runs}', '更早的 {count} 次运行'],
  'discovery.details': ['Report', '报告'],
  'discovery.part.why': ['Why', '原因'],
  'discovery.part.what': ['What', '改动'],
  'discovery.part.checks': ['Checked', '验证'],
  'discovery.part.denied': ['Denied', '被拒绝'],
  'discovery.file.added': ['added', '新增'],
  'discovery.file.changed': ['changed', '修改'],
  'discovery.file.deleted': ['deleted', '删除'],
  'discovery.file.renamed': ['renamed', '重命名'],
  'discovery.noDiff': [
    'This file is binary, or too large to show.',
    '这是二进制文件，或文件过大，无法显示。',
  ],
  'discovery.notice': ['A change is ready for you to review.', '有一项改动等待你审阅。'],

  'discovery.apply': ['Apply', '应用'],
  'discovery.applied': ['Applied as uncommitted changes.', '已应用为未提交的更改。'],
  'discovery.discard': ['Discard', '丢弃'],
  'discovery.moveToTrash': ['Move to trash', '移到回收站'],
  'discovery.confirmDiscard': [
    'This removes the change and its worktree. Files that the project lacks go to the trash.',
    '这将移除该改动及其工作树。项目中没有的文件会移到回收站。',
  ],
  'discovery.halfApplied': [
    'An interrupted Apply left part of this change in the project, and these files have been edited since: {list}. Put those edits aside and try again.',
    '一次中断的应用在项目中留下了部分改动，而以下文件此后又被编辑过：{list}。请先移开这些编辑，然后重试。',
  ],
  'discovery.conflict': [
    'Nothing was changed, because of a conflict in {count} {count|file|files}. Put your own changes there aside and try again.',
    '有 {count} 个文件存在冲突，因此未做任何更改。请先移开你在这些文件中的改动，然后重试。',
  ],
  'discovery.clash.edited': ['has other changes in the same place', '同一位置有其他改动'],
  'discovery.clash.missing': ['has been deleted or moved', '已被删除或移动'],
  'discovery.clash.exists': ['exists already, with other content', '已存在且内容不同'],
  'discovery.clash.blocked': ['has a folder, a file or a link in its way', '路径被文件夹、文件或链接占用'],

  'discovery.cutShort': [
    'Cairn ended in the middle of this run, so its work was thrown away.',
    'Cairn 在本次运行中途退出，其成果已被丢弃。',
  ],
  'discovery.outOfTime': [
    'It was not done after {minutes} minutes, so its work was thrown away. A narrower focus makes for shorter runs.',
    '运行 {minutes} 分钟后仍未完成，其成果已被丢弃。缩小关注范围可以缩短运行时间。',
  ],
  'discovery.costReached': [
    'It reached the daily cost limit of ${limit}. Raise the limit to let runs finish.',
    '已达到每日费用上限 ${limit}。提高上限后，运行才能完成。',
  ],
  'discovery.tooLarge': [
    'The change has more than {count} files or {size} MB, and was thrown away. Have git ignore build output, or narrow the focus.',
    '改动超过 {count} 个文件或 {size} MB，已被丢弃。请让 git 忽略构建产物，或缩小关注范围。',
  ],
  'discovery.refused.running': [
    'A discovery run is in progress. Wait for it, or stop it.',
    '已有主动发现正在运行。请等待其结束，或将其停止。',
  ],
  'discovery.refused.review': [
    'Too many reports are waiting. Apply or discard one first.',
    '待审阅的报告太多。请先应用或丢弃一份。',
  ],
  'discovery.refused.cost': [
    'The daily cost limit is reached. Raise it, or try later.',
    '已达到每日费用上限。请提高上限，或稍后再试。',
  ],
  'discovery.listed': [
    '{folder} is already on the list, and nothing was changed. Edit it there, or choose another folder.',
    '{folder} 已在列表中，未做任何更改。请在列表中编辑它，或选择其他文件夹。',
  ],
  'discovery.hasReports': [
    'This project has a run in progress or reports to review. Deal with those first, or just turn it off.',
    '该项目有进行中的运行或待审阅的报告。请先处理，或仅将其关闭。',
  ],
  'discovery.unknownProject': [
    'Discovery is not set up for {path}. Add the project first.',
    '尚未为 {path} 设置主动发现。请先添加该项目。',
  ],
  'discovery.unknownReport': [
    'There is no report {id}. List the reports again.',
    '没有报告 {id}。请重新列出报告。',
  ],
  'discovery.unknownFile': [
    'This report has no change to {path}. Choose one of its files.',
    '该报告没有对 {path} 的改动。请选择其中的文件。',
  ],
  'discovery.not.ready': [
    'This report has no change that waits for review. Look at its status again.',
    '该报告没有待审阅的改动。请重新查看其状态。',
  ],
  'discovery.not.applied': [
    'This change is not applied, so there is nothing to undo.',
    '该改动尚未应用，没有可撤销的内容。',
  ],
  'discovery.projectBusy': [
    'A session is working in this project. Wait for it, or stop it.',
    '有会话正在该项目中工作。请等待其结束，或将其停止。',
  ],
  'discovery.changedMeanwhile': [
    '{path} changed just now, so nothing was done. Try again.',
    '{path} 刚刚发生了变化，因此未做任何更改。请重试。',
  ],
} as const;
