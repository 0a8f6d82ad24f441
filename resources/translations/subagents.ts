export const subagentStrings = {
  'tool.agent': ['Subagent', '子代理'],
  'tool.think': ['Think', '思考'],
  'tool.ask_user': ['Question', '提问'],
  'tool.structured_output': ['Structured answer', '结构化回答'],

  'subagent.asks': ['Asked by the subagent “{title}”', '由子代理“{title}”请求'],
  'subagent.stop': ['Stop this subagent', '停止此子代理'],
  'routing.subagent': ['Subagents', '子代理'],
  'routing.subagent.hint': ['For the tasks that the agent hands to subagents.', '用于代理交给子代理的任务。'],
  'error.subagentSession': [
    'That is a subagent, which runs and is deleted only with its parent. Use the session {id}.',
    '这是一个子代理，只能随其父会话运行或删除。请使用会话 {id}。',
  ],

  'agentFile.noDescription': [
    'The agent file {path} was skipped. Start it with a "description:" between two lines of "---".',
    '已跳过代理文件 {path}。请在文件开头的两行“---”之间写上“description:”。',
  ],
  'agentFile.badField': [
    'The agent file {path} was skipped, because its {name} cannot be read. Write it like "{name}: {example}".',
    '已跳过代理文件 {path}：无法识别其中的 {name}。请写成“{name}: {example}”这样的形式。',
  ],
  'agentFile.tooMany': [
    'Only the first {limit} agent files in {path} are used. Remove some.',
    '{path} 中只有前 {limit} 个代理文件会被使用。请移除一些。',
  ],

  'question.title': ['Question', '提问'],
  'question.waiting': ['Waiting for your answer', '正在等待你的回答'],
  'question.badge': ['Has a question', '等待回答'],
  'question.several': ['Choose any', '可多选'],
  'question.text': ['Your answer', '你的回答'],
  'question.other': ['Or answer in your own words', '或用自己的话回答'],
  'question.own': ['Before going on', '继续之前'],
  'question.send': ['Answer', '回答'],
  'question.skip': ['You decide', '你来决定'],
  'error.badChoice': ['That choice was not offered. Choose again.', '没有这个选项。请重新选择。'],
  'cli.question.text': ['Your answer (Enter lets Cairn decide): ', '你的回答（直接回车则由 Cairn 决定）：'],
  'cli.question.one': [
    'A number or your own words (Enter lets Cairn decide): ',
    '输入编号或自己的回答（直接回车则由 Cairn 决定）：',
  ],
  'cli.question.several': [
    'Numbers such as 1,3 or your own words (Enter lets Cairn decide): ',
    '输入编号（如 1,3）或自己的回答（直接回车则由 Cairn 决定）：',
  ],

  'cli.help.schema': [
    'print the answer as JSON that fits the JSON Schema in this file',
    '按此文件中的 JSON Schema 以 JSON 输出回答',
  ],
  'schema.missing': [
    'There is no schema file at {name}. Give --schema the path of a JSON Schema.',
    '找不到 schema 文件 {name}。请为 --schema 提供 JSON Schema 文件的路径。',
  ],
  'schema.notSchema': [
    '{name} is not a JSON Schema. Describe the answer with keywords such as "type" and "properties".',
    '{name} 不是 JSON Schema。请用“type”“properties”等关键字描述回答。',
  ],
  'schema.invalid': [
    '{name} is not a valid JSON Schema ({detail}). Correct it and try again.',
    '{name} 不是有效的 JSON Schema（{detail}）。请修正后重试。',
  ],
  'schema.tooLong': [
    'The schema {name} has more than {limit} characters. Shorten it.',
    'Schema {name} 超过 {limit} 个字符。请精简。',
  ],
  'output.reminded': ['Reminded the model to give a structured answer', '已提醒模型给出结构化回答'],
  'output.neverGiven': [
    'The model gave no answer that fits the schema, after {count} reminders. Try again, or use another model.',
    '提醒 {count} 次后，模型仍未给出符合 schema 的回答。请重试或换一个模型。',
  ],
  'output.neverFitted': [
    'None of the model’s {count} answers fitted the schema ({detail}). Check the schema, or use another model.',
    '模型的 {count} 次回答都不符合 schema（{detail}）。请检查 schema 或换一个模型。',
  ],
  'subagent.unknownType': [
    'There is no subagent type "{name}". The types are: {known}.',
    '没有名为“{name}”的子代理类型。现有类型：{known}。',
  ],
} as const;
