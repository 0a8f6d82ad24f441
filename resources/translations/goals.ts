export const goalStrings = {
  'goal.title': ['Goal', '目标'],
  'goal.check': ['Goal check', '目标检查'],
  'goal.review': ["Goal review (a model's opinion)", '目标评审（模型的意见）'],
  'goal.approved': ['You set this command as the check.', '你已把这条命令设为检查。'],

  'goal.oneCheck': [
    'A goal needs either a command or written criteria, and not both.',
    '目标需要一条命令或一段书面标准，二者只能选一。',
  ],
  'goal.tooLong': [
    'A goal is plain text of up to {limit} characters. Put the rest in a file, and name that.',
    '目标须为纯文本，最多 {limit} 个字符。请把其余内容放进文件，再写上文件名。',
  ],
  'goal.background': [
    'A check that ends in & would pass before it has run. Take the & away.',
    '以 & 结尾的检查还没运行就会通过。请去掉 &。',
  ],
  'goal.prose': [
    'That reads as a sentence, and a check is a command, such as "npm test". For a goal in words, use written criteria: "/goal criteria" and the text, or --criteria. If it is a command, put its arguments in quotes.',
    '这看起来是一句话，而检查须是一条命令，例如“npm test”。要用文字描述目标，请使用书面标准：“/goal criteria”加上文字，或 --criteria。如果它确实是命令，请给参数加上引号。',
  ],
  'goal.holdsKey': [
    'The goal holds an API key, which would be saved with the session. Take it out.',
    '目标里含有 API 密钥，会随会话一起保存。请把它去掉。',
  ],
  'goal.confined': [
    'A check runs without a question, which this chat is not allowed. Set the goal in Cairn itself, or use /goal criteria.',
    '检查会不经询问直接运行，此聊天没有这个权限。请在 Cairn 中设定目标，或使用 /goal criteria。',
  ],
  'goal.needsPrompt': [
    'A goal goes with a prompt, and not with a workflow.',
    '目标只能用于提示词，不能用于工作流。',
  ],

  'goal.checkStopped': ['The check was stopped.', '检查被停止了。'],
  'goal.timedOut': ['The check did not end within {seconds} s.', '检查在 {seconds} 秒内没有结束。'],
  'goal.hostRefused': [
    'The sandbox refused the check {hosts}. The user can allow it in permissions.network.',
    '沙箱拒绝了检查对 {hosts} 的访问。可以在 permissions.network 中允许它。',
  ],
  'goal.notFound': [
    'A program is missing, or cannot be started: {said}',
    '缺少某个程序，或无法启动它：{said}',
  ],

  'goal.cannotRun': [
    'The goal is not met, because its check cannot run. {detail} Fix that and continue, or change the goal.',
    '目标未达成，因为检查无法运行。{detail} 请解决后继续，或修改目标。',
  ],
  'goal.noDifference': [
    'The goal is not met: {count} rounds in a row changed no file and failed in the same way. Give a hint, continue, or change the goal.',
    '目标未达成：连续 {count} 个回合没有改动任何文件，失败情况也相同。可以给出提示、继续，或修改目标。',
  ],
  'goal.roundLimit': [
    'The goal is not met after {count} {count|round|rounds}. Continue for up to {limit} more, or change the goal.',
    '{count} 个回合之后目标仍未达成。可以继续（最多再 {limit} 个回合），或修改目标。',
  ],
  'goal.timeLimit': [
    'The goal is not met within its limit of {minutes} {minutes|minute|minutes}. Continue for as long again, or change the goal.',
    '目标未能在 {minutes} 分钟的时限内达成。可以继续同样长的时间，或修改目标。',
  ],
  'goal.costLimit': [
    'The goal is not met, and has cost {cost}, which reaches its limit of ${limit}. Continue for as much again, or change the goal.',
    '目标未达成，已花费 {cost}，达到 ${limit} 的上限。可以继续（再给同样的额度），或修改目标。',
  ],
  'goal.planMode': [
    'The goal is not checked in plan mode. Choose another mode and continue, or clear the goal.',
    '计划模式下不会检查目标。请换一个模式后继续，或清除目标。',
  ],
  'goal.noPrice': [
    "This model has no known price, so the goal's limit of ${limit} does not count it. The limits of rounds and time still hold.",
    '此模型没有已知价格，因此不计入目标 ${limit} 的费用上限。回合数和时间的上限仍然有效。',
  ],
  'goal.tasksRunning': [
    'The goal was met while background tasks were running. The result may depend on them, or change: {commands}',
    '目标达成时仍有后台任务在运行，结果可能依赖它们，也可能被它们改变：{commands}',
  ],
  'goal.noTurn': [
    'That command starts no turn, so the goal would not be checked. Give it without --until or --criteria.',
    '这条命令不会开始对话，因此不会检查目标。请去掉 --until 或 --criteria 再运行。',
  ],
  'goal.unchecked': ['The turn ended, and the goal is not met.', '本轮对话已结束，但目标未达成。'],

  'goal.metByCheck': [
    'Goal met: the check passed in round {round}.',
    '目标已达成：第 {round} 回合检查通过。',
  ],
  'goal.failedByCheck': ['Round {round}: the check did not pass.', '第 {round} 回合：检查未通过。'],
  'goal.metByOpinion': [
    "Goal met in round {round}, in a model's opinion.",
    '第 {round} 回合：模型认为目标已达成（仅为模型的意见）。',
  ],
  'goal.failedByOpinion': [
    "Round {round}: not met, in a model's opinion.",
    '第 {round} 回合：模型认为尚未达成（仅为模型的意见）。',
  ],

  'goal.testsChanged': ['The tests or the check changed on the way', '测试或检查本身在过程中被改动了'],
  'goal.testsChanged.why': ['Look at these before you trust the result.', '请先查看这些改动，再相信结果。'],
  'goal.testsChangedIn': [
    'The tests or the check have changed since the goal was set: {names}',
    '设定目标之后，测试或检查本身被改动了：{names}',
  ],
  'goal.testsUnknown': [
    'Cairn could not compare all of the tests, so a change to them may have been missed.',
    'Cairn 未能比较全部测试，可能漏掉了对测试的改动。',
  ],
  'goal.testsAdded': ['New tests: {names}', '新增的测试：{names}'],
  'goal.change.changed': ['Changed', '已修改'],
  'goal.change.deleted': ['Deleted', '已删除'],
  'goal.change.moved': ['Moved to {to}', '已移到 {to}'],
  'goal.change.added': ['Added', '新增'],
  'goal.noDiff': [
    'There is no diff: the file is large, secret or not text.',
    '没有差异可显示：文件过大、属于机密或不是文本。',
  ],

  'goal.status.active': ['Goal not met yet', '目标尚未达成'],
  'goal.status.paused': ['Goal not met', '目标未达成'],
  'goal.status.met': ['Goal met', '目标已达成'],
  'goal.status.opinion': ["Goal met, in a model's opinion", '模型认为目标已达成'],
  'goal.status.cleared': ['Goal cleared', '目标已清除'],
  'goal.opinion': ["A model's opinion", '模型的意见'],
  'goal.rounds': ['Rounds', '回合数'],
  'goal.round': ['Round {round}', '第 {round} 回合'],
  'goal.roundOf': ['Round {round} of {last}', '第 {round}/{last} 回合'],
  'goal.round.check.passed': ['Passed', '通过'],
  'goal.round.check.failed': ['Failed', '未通过'],
  'goal.round.opinion.passed': ["Met, in a model's opinion", '模型认为已达成'],
  'goal.round.opinion.failed': ["Not met, in a model's opinion", '模型认为未达成'],
  'goal.round.idle': ['nothing had changed', '没有任何改动'],

  'goal.slash': ['Keep going until a check passes', '持续工作，直到检查通过'],
  'goal.slash.argument': ['command | criteria TEXT | clear', '命令 | criteria 标准 | clear'],
  'goal.set': ['The goal is set.', '目标已设定。'],
  'goal.setUnconfined': [
    'The goal is set. There is no sandbox here, so its check runs with your rights, without a question.',
    '目标已设定。这里没有沙箱，检查将以你的权限运行，且不再询问。',
  ],
  'goal.cleared': ['The goal is cleared.', '目标已清除。'],
  'goal.none': ['There is no goal.', '当前没有目标。'],
  'goal.someCommand': ['COMMAND', '命令'],
  'goal.usage': [
    'Set one with "/goal {command}", or with "/goal criteria" and what the files must hold.',
    '可以用“/goal {command}”设定，或用“/goal criteria”加上文件须满足的标准。',
  ],
  'goal.start': ['Make this check pass: {command}', '让这项检查通过：{command}'],
  'goal.startCriteria': [
    'Do the work that these criteria ask for:\n{criteria}',
    '请完成工作，使其满足以下标准：\n{criteria}',
  ],

  'goal.button': ['Set a goal', '设定目标'],
  'goal.edit': ['Change the goal', '修改目标'],
  'goal.clear': ['Clear the goal', '清除目标'],
  'goal.save': ['Set goal', '设定'],
  'goal.nextMessage': ['From the next message', '从下一条消息开始'],
  'goal.intro': [
    'Cairn checks the work each time the agent says that it is done, and sends it back until the check passes.',
    '每当智能体说已完成，Cairn 就会检查一次，不通过就让它继续，直到通过为止。',
  ],
  'goal.kind': ['Keep going until', '持续工作，直到'],
  'goal.kind.none': ['The first answer', '给出第一个回答'],
  'goal.kind.command': ['A command passes', '命令通过'],
  'goal.kind.criteria': ['Written criteria are met', '满足书面标准'],
  'goal.field.command': ['Check command', '检查命令'],
  'goal.field.suggest': ['Use {command}', '使用 {command}'],
  'goal.field.sandboxed': [
    'It runs in the sandbox, without a question, and passes if it exits with 0.',
    '它在沙箱中运行，不再询问；退出码为 0 即通过。',
  ],
  'goal.field.unconfined': [
    'There is no sandbox here. By setting this command you approve it: it runs with your rights, without a question, and so does any code of the agent’s that it starts.',
    '这里没有沙箱。设定这条命令即表示你批准它：它将以你的权限运行，不再询问，它所启动的由智能体编写的代码也是如此。',
  ],
  'goal.field.criteria': ['Criteria', '标准'],
  'goal.field.criteria.example': [
    'report.md covers all four regions, and names a source for each figure.',
    'report.md 涵盖全部四个地区，每个数字都注明来源。',
  ],
  'goal.field.criteria.hint': [
    "A second model reads the files, and not the chat. Its verdict is a model's opinion, and can be wrong.",
    '由另一个模型阅读文件（不看对话）来判断。结论只是模型的意见，可能有误。',
  ],
  'goal.field.maxRounds': ['Round limit', '回合数上限'],
  'goal.field.maxMinutes': ['Time limit (min)', '时限（分钟）'],
  'goal.field.maxCost': ['Cost limit ($)', '费用上限（$）'],
  'goal.field.checkMinutes': ['Per check (min)', '单次检查（分钟）'],

  'goal.help.until': ['keep going until this command exits with 0', '持续工作，直到这条命令以 0 退出'],
  'goal.help.criteria': [
    "keep going until a second model finds these criteria met, which is a model's opinion",
    '持续工作，直到另一个模型认为满足这些标准（仅为模型的意见）',
  ],
  'goal.help.maxRounds': [
    'stop after the goal has failed this many checks (default 10)',
    '目标检查失败达到此次数后停止（默认 10）',
  ],
  'goal.help.checkTimeout': [
    'how long one run of the check may take (default 15m)',
    '单次检查的最长时间（默认 15m）',
  ],
  'goal.flagAlone': ['{name} needs --until or --criteria.', '{name} 需要与 --until 或 --criteria 一起使用。'],
} as const;
