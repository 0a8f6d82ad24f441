/** The pager of a message that has several answers. */
export const answerStrings = {
  'answers.title': ['Answers to this message', '这条消息的各个回答'],
  'answers.previous': ['Previous answer', '上一个回答'],
  'answers.next': ['Next answer', '下一个回答'],
  'answers.position': ['Answer {number} of {count}', '第 {number} 个回答，共 {count} 个'],
  'answers.withModel': ['Regenerate with another model', '换一个模型重新生成'],
  'answers.goOn': ['Go on with this one', '用这个继续'],
  'answers.looking': ['This answer is not part of the conversation now.', '这个回答目前不在对话中。'],
  'answers.later': [
    '{count} later {count|message comes|messages come} back with this one.',
    '之后的 {count} 条消息会随这个回答一起恢复。',
  ],
  'answers.changedFiles': [
    'This one changed files. Looking at it changes none.',
    '这个回答更改过文件。查看它不会更改任何文件。',
  ],
  'answers.replaces': [
    'The current answer, and what followed it, stay behind the pager.',
    '当前的回答及其后续内容仍可翻页查看。',
  ],
  'answers.filesFollow': ['The files become as this answer left them.', '文件将恢复为这个回答留下的样子。'],
  'answers.canReturn': ['You can come back to the current answer.', '之后仍可回到当前的回答。'],
  'answers.filesDiffer': [
    'Going on with this answer changes files. Choose “Go on with this one” to see which, and then send your message.',
    '用这个回答继续会更改文件。请先点击“用这个继续”查看是哪些文件，然后再发送消息。',
  ],
  'answers.gone': [
    'That answer is no longer one to choose from. Page through the answers again.',
    '该回答已不可选。请重新翻看各个回答。',
  ],
  'rewind.title.answer': ['Go on with another answer', '用另一个回答继续'],
  'rewind.confirm.answer': ['Go on with this one', '用这个继续'],
} as const;
