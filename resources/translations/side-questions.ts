export const sideQuestionStrings = {
  'side.title': ['Side question', '顺便一问'],
  'side.ask': ['Ask a side question', '顺便问个问题'],
  'side.command': [
    'Ask a side question, without interrupting the work',
    '顺便问个问题，不打断正在进行的工作',
  ],
  'side.argument': ['QUESTION', '问题'],
  'side.hint': ['Changes nothing, and stays out of the conversation', '不做任何更改，也不会进入对话'],
  'side.first': ['Ask about this session', '问问这个会话的情况'],
  'side.followUp': ['Ask a follow-up', '继续追问'],
  'side.send': ['Ask', '提问'],
  'side.stop': ['Stop this answer', '停止这个回答'],
  'side.close': ['Close and forget the side questions', '关闭并清除这些问答'],
  'side.use': ['Put in the message box', '放入消息框'],
  'side.answering': ['Answering the side question…', '正在回答顺便提出的问题…'],
  'side.answerTo': ['Side answer to: {question}', '顺便一问的回答：{question}'],
  'side.shortened': ['Answered from a shortened copy of the conversation.', '此回答依据的是对话的精简版本。'],
  'side.stopped': ['The side answer was stopped.', '这个回答已停止。'],
  'side.gone': ['That side question is no longer kept. Ask it again.', '该问题已不再保留。请重新提问。'],
  'side.noAnswer': [
    'The model gave no answer in words. Try again, or ask it as an ordinary message.',
    '模型没有给出文字回答。请重试，或作为普通消息发送。',
  ],
  'side.declined': ['The model declined to answer. Try other words.', '模型拒绝回答。请换一种问法。'],
  'side.cutOff': [
    'The answer reached the limit of its length. Ask for a shorter one.',
    '回答达到了长度上限。请要求更简短的回答。',
  ],
  'side.tooLong': [
    'A side question can have {limit} characters. Shorten it, or send it as an ordinary message.',
    '顺便提出的问题最多 {limit} 个字符。请缩短，或作为普通消息发送。',
  ],
  'side.tooMany': [
    '{limit} side questions are being answered already. Wait for one, or stop them.',
    '已有 {limit} 个问题正在回答。请等待其中一个完成，或停止它们。',
  ],
  'side.overLimit': [
    'This session has reached its spending limit of ${limit}. Continue the session or raise the limit, and ask again.',
    '此会话已达到 ${limit} 的花费上限。请继续会话或提高上限，然后再问。',
  ],
} as const;
