export const tourStrings = {
  'tour.title': ['Tour: fix a trip budget', '导览：修正旅行预算'],
  'tour.task': [
    'The total in my trip budget looks wrong. Can you check it and fix it?',
    '我的旅行预算合计好像不对，能帮我核对并修正吗？',
  ],
  'tour.look': [
    "I'll start with a look at the folder. Reading inside it needs no approval.",
    '我先看看文件夹里有什么。读取其中的文件不需要批准。',
  ],
  'tour.todoRead': ['Read the budget', '阅读预算'],
  'tour.todoAdd': ['Add up the costs', '加总各项费用'],
  'tour.todoFix': ['Correct the total', '修正合计'],
  'tour.add': [
    'The budget lists four costs. My plan is in the Todo panel, and each step shows in the Trajectory.',
    '预算里有四项费用。我的计划在“待办”面板中，每一步都会显示在“轨迹”里。',
  ],
  'tour.fix': [
    'They come to **{sum}**, but the file says **{total}**. Changing a file needs your approval, so Cairn asks you first.',
    '加起来是 **{sum}**，但文件里写的是 **{total}**。更改文件需要你的批准，所以 Cairn 会先询问你。',
  ],
  'tour.fixed': [
    'The total in `budget.md` is now **{sum}**. Open any line above to see exactly what it did.',
    '`budget.md` 中的合计现在是 **{sum}**。展开上面任意一行，就能看到它具体做了什么。',
  ],
  'tour.denied': [
    'The edit did not go through, so `budget.md` is as it was. Nothing risky happens unless you allow it.',
    '这次编辑没有执行，`budget.md` 保持原样。未经你允许，不会发生任何有风险的操作。',
  ],
  'tour.end': [
    'That is the end of the tour. I am a script, not a model: add a provider in Settings and start a new session to do real work.',
    '导览到此结束。我只是一段脚本，不是真正的模型：请在“设置”中添加服务商，然后新建会话开始真正的工作。',
  ],
} as const;
