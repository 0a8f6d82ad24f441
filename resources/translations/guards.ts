export const guardStrings = {
  'guard.repeat': [
    'Loop guard: the same call gave the same result {count} times in a row.',
    '循环防护：同一调用连续 {count} 次得到相同结果。',
  ],
  'guard.recurrence': [
    'Loop guard: the same call came back {count} times with the same result.',
    '循环防护：同一调用反复出现 {count} 次，结果相同。',
  ],
  'guard.alternation': [
    'Loop guard: {count} calls went back and forth with no progress.',
    '循环防护：{count} 次调用来回往复，没有进展。',
  ],
  'guard.sameError': [
    'Loop guard: {tool} failed in the same way {count} times.',
    '循环防护：{tool} 以相同方式失败了 {count} 次。',
  ],
  'guard.invalidArguments': [
    'Loop guard: {count} calls were invalid in the same way.',
    '循环防护：{count} 次调用的参数出现相同错误。',
  ],
  'guard.fruitlessSearch': [
    'Loop guard: {count} searches in a row found nothing.',
    '循环防护：连续 {count} 次搜索没有结果。',
  ],
  'guard.sameTopic': [
    'Loop guard: {count} web searches found the same pages.',
    '循环防护：{count} 次网页搜索得到相同的页面。',
  ],
  'guard.idleWait': [
    'Loop guard: {count} waits brought nothing new, and nothing is running.',
    '循环防护：等待了 {count} 次仍无新情况，且没有任务在运行。',
  ],
  'guard.deniedAgain': [
    'Loop guard: the same thing was asked for and denied {count} times.',
    '循环防护：同一操作被请求并拒绝了 {count} 次。',
  ],
  'guard.manyNudges': [
    'Loop guard: {count} warnings within {steps} steps.',
    '循环防护：{steps} 步内出现了 {count} 次警告。',
  ],
  'turn.stuck': [
    'Paused: the model was going in circles. You can tell it what to try.',
    '模型在原地打转，已暂停。你可以告诉它该怎么做。',
  ],
  'guard.progress': [
    'Asked for a progress report after {taken} of {limit} steps',
    '已用 {taken}/{limit} 步，已要求汇报进度',
  ],

  'guard.readCall': [
    'The server left a tool call as text, so Cairn read the call from the reply.',
    '服务器把工具调用留成了文字，Cairn 已从回复中读出该调用。',
  ],
  'guard.keepsWriting': [
    'The model keeps writing tool calls as text, so they did not run. Choose another model, or turn on tool calling in its server.',
    '模型一直把工具调用写成文字，这些调用均未执行。请换一个模型，或在其服务器上开启工具调用。',
  ],
  'guard.writtenCall': [
    'The reply above wrote a tool call as text, so nothing ran. The model was asked to correct it.',
    '上面的回复把工具调用写成了文字，实际并未执行。已要求模型更正。',
  ],
  'guard.noCalls': [
    'The reply above reports work, but no tool was called. The model was asked to correct it.',
    '上面的回复声称完成了操作，但没有调用任何工具。已要求模型更正。',
  ],
  'guard.afterDenial': [
    'The reply above reports work that was denied. The model was asked to correct it.',
    '上面的回复声称完成了已被拒绝的操作。已要求模型更正。',
  ],

  'instructions.loaded': ['Loaded instructions from {path}', '已加载 {path} 中的指示'],
  'instructions.cut': [
    '{path} is too long, so the model was given only its start. Shorten it, or move parts into rules or skills.',
    '{path} 过长，只向模型提供了开头部分。请精简，或将部分内容移入规则或技能。',
  ],
  'instructions.withheld': [
    '{path} was not loaded: it is a secret, is under a permission rule, or lies outside the project.',
    '未加载 {path}：它属于机密文件、受权限规则限制，或位于项目之外。',
  ],
  'instructions.tooMany': [
    'Only the first {limit} instruction files were loaded. Merge or remove some.',
    '只加载了前 {limit} 个指示文件。请合并或删除一些。',
  ],
  'skills.tooMany': [
    'Only the first {limit} files in {path} were loaded. Remove some.',
    '只加载了 {path} 中的前 {limit} 个文件。请删除一些。',
  ],
  'tool.use_skill': ['Use skill', '使用技能'],
} as const;
