export const memoryStrings = {
  'tool.memory_save': ['Remember', '记住'],
  'tool.memory_search': ['Search memories', '搜索记忆'],
  'tool.memory_forget': ['Forget', '忘记'],
  'tool.session_search': ['Search sessions', '搜索会话'],

  'aside.review': ['Title, summary and memories', '标题、摘要和记忆'],
  'aside.recall': ['Choosing memories', '挑选记忆'],
  'aside.failed': ['A background request failed: {detail}', '后台请求失败：{detail}'],
  'memory.recalled': ['Recalled: {names}', '已想起：{names}'],
  'memory.learnt': ['Remembered: {name}', '已记住：{name}'],
  'memory.overtaken': [
    'The memory “{name}” was not saved, because it has been changed or deleted.',
    '未保存记忆“{name}”，因为它已被修改或删除。',
  ],

  'memory.notLearnt': [
    'The memory “{name}” was not saved, because this session has worked in another folder that you have not trusted.',
    '未保存记忆“{name}”，因为此会话曾在另一个未受信任的文件夹中工作。',
  ],

  'approval.title.tool.memory_save': ['Remember this?', '要记住这条内容吗？'],
  'approval.title.tool.memory_forget': ['Forget this?', '要忘记这条内容吗？'],
  'memory.asks.all': [
    'Cairn reads this memory in every folder. You can undo the change in the chat.',
    'Cairn 在所有文件夹中都会读取这条记忆。你可以在对话中撤销此更改。',
  ],
  'memory.asks.moved': [
    'This session has worked in another folder that you have not trusted.',
    '此会话曾在另一个未受信任的文件夹中工作。',
  ],
  'memory.replaces': ['It replaces: {text}', '它将替换：{text}'],

  'memory.change.saved': ['Remembered for {readers}', '已为{readers}记住'],
  'memory.change.replaced': ['Updated a memory for {readers}', '已更新{readers}的记忆'],
  'memory.change.forgot': ['Forgot a memory for {readers}', '已忘记{readers}的记忆'],
  'memory.change.undone': ['Undone', '已撤销'],
  'memory.change.since': ['Changed since', '此后已更改'],
  'memory.readers.all': ['every project', '所有项目'],
  'memory.readers.folder': ['this folder', '此文件夹'],
  'memory.readers.noFolder': ['chats with no folder', '无文件夹的对话'],
  'memory.changedSince': [
    'The memory “{name}” has changed since, so it was left as it is. You can edit it in Settings.',
    '记忆“{name}”此后已被更改，因此保持原样。你可以在设置中编辑它。',
  ],
  'memory.notInTrash': [
    'The earlier text of “{name}” is no longer in the trash. You can edit the memory in Settings.',
    '“{name}”之前的内容已不在回收站中。你可以在设置中编辑这条记忆。',
  ],

  'memory.noName': [
    'A memory needs a name with a letter or a digit in it.',
    '记忆的名称至少要有一个文字或数字。',
  ],
  'memory.noText': [
    'A memory cannot be empty. Write the fact, or delete it.',
    '记忆不能为空。请写下内容，或将其删除。',
  ],
  'memory.tooLong': [
    'A memory holds at most {body} characters, and its description {description}. Shorten it, or split it in two.',
    '一条记忆最多 {body} 个字符，描述最多 {description} 个字符。请缩短，或拆成两条。',
  ],
  'memory.secret': [
    'A memory was not saved, because it seems to hold a password or a key. Say where the secret is kept instead.',
    '记忆未保存，因为其中似乎含有密码或密钥。请改为说明它保存在哪里。',
  ],
  'memory.full': [
    'At most {limit} memories are used for a project, and as many for the user. Delete some first.',
    '每个项目最多使用 {limit} 条记忆，用户记忆也是如此。请先删除一些。',
  ],
  'memory.missing': ['The memory “{name}” is no longer there.', '记忆“{name}”已不存在。'],
  'memory.changed': [
    'This memory has changed since you opened it. Copy your text, and open it again.',
    '这条记忆在你打开之后已被修改。请复制你的内容，然后重新打开。',
  ],

  'settings.memory': ['Memory', '记忆'],
  'memory.extract': ['Learn from sessions', '从会话中学习'],
  'memory.extract.hint': [
    'After a turn, the small model saves facts that will matter later.',
    '每轮结束后，由小模型保存日后有用的信息。',
  ],
  'memory.recall': ['Use memories', '使用记忆'],
  'memory.recall.hint': [
    'Sessions get a list of the memories, and those that bear on your message.',
    '会话会获得记忆列表，以及与你的消息相关的记忆。',
  ],
  'memory.summaries': ['Write titles and summaries', '撰写标题和摘要'],
  'memory.summaries.hint': [
    'Names each session, and says where you left off when you come back.',
    '为每个会话命名，并在你回来时提示上次的进展。',
  ],
  'memory.empty': [
    'No memories yet. Ask Cairn to remember something, and it will be here.',
    '还没有记忆。让 Cairn 记住一件事，它就会出现在这里。',
  ],
  'memory.noMatch': ['No memory matches.', '没有匹配的记忆。'],
  'memory.filter': ['Filter memories', '筛选记忆'],
  'memory.everywhere': ['Every project', '所有项目'],
  'memory.noFolder': ['Chats with no folder', '无文件夹的对话'],
  'memory.delete': ['Delete {name}', '删除 {name}'],
  'memory.forgotten': ['Deleted or replaced', '已删除或已替换'],
  'memory.restore': ['Restore', '恢复'],
  'memory.description': ['Description', '描述'],
  'memory.body': ['Text', '内容'],
  'memory.type': ['Type', '类型'],
  'memory.type.user': ['About you', '关于你'],
  'memory.type.feedback': ['Feedback', '反馈'],
  'memory.type.project': ['Project', '项目'],
  'memory.type.reference': ['Reference', '参考'],

  'away.title': ['Where you left off', '上次的进展'],
  'away.summary': ['Summary of the session', '会话摘要'],
} as const;
