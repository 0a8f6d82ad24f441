import { withoutCode } from '../../workspace/markdown-code';

/** The tokens that open or close a call or its result, from the chat templates of open models. */
const TOKENS = [
  // Hermes and Qwen, GLM, MiniMax, Seed, Nemotron, Olmo, and those that imitate Claude.
  String.raw`(?:\]<\]minimax\[>\[)?</?(?:\w{1,12}:)?(?:tool_?calls?|tool_use|tool_result|tool_response|function_calls|function_results)>`,
  String.raw`<(?:\w{1,12}:)?invoke name=|</(?:\w{1,12}:)?invoke>|<function=|<arg_key>`,
  // DeepSeek. Some servers double its bars, or send them as ASCII.
  '</?[｜|]{1,2}DSML[｜|]|<[｜|]tool▁',
  // Kimi K2 and K3, LFM, Granite, Gemma, Llama, Apertus and Command.
  String.raw`<\|tool_call|<\|(?:open|close)\|>(?:tools|call)\b|<tool_call\|>|<(?:start|end)_function_call>`,
  String.raw`<\|(?:python_tag|python_start|tools_prefix|START_ACTION)\|>`,
  // gpt-oss and Mistral.
  String.raw`(?:<\|start\|>assistant ?)?(?:<\|channel\|>\w{1,12} )?to=functions\.|\[TOOL_CALLS\]`,
];

export const CALL_TOKEN = new RegExp(TOKENS.join('|'), 'i');

/** Llama writes a call as JSON or as Python, with no token before it. */
export const BARE_CALL =
  /\{\s*(?:"type": *"function",\s*)?"name": *"[\w.-]+",\s*"(?:arguments|parameters)"|\[[\w.-]{1,64}\(\w+=/;

/** Whether a reply uses such a token outside code. A sentence that only mentions one does not. */
export function hasCallMarkup(reply: string): boolean {
  if (!CALL_TOKEN.test(reply)) return false;

  const prose = withoutCode(reply).replace(/^ *>.*/gm, '');
  const token = `(?:${CALL_TOKEN.source})`;
  const startsLine = new RegExp(`^ *${token}(?!\\S{0,24} +[a-z]+ [a-z]| ?\\p{Script=Han})`, 'imu');
  const opensCall = new RegExp(
    `${token}[^\\s.,。，]{0,40}\\s{0,8}(?:[{<\\n]|\\[[{\\w]| name=|json\\{|\\.\\w)`,
    'iu',
  );

  // Code in a call's arguments can hide its end from `prose`, and a call that was cut and continued has only its end.
  const endsInMarkup = /[>{}[\])",]$/.test(reply.trimEnd());
  const ending = prose.trimEnd().slice(-80);
  const endsInCloser = /[^ ]<\/[\w:｜| ]+>$|(?:end[｜|]|call\|)>$/.test(ending) && CALL_TOKEN.test(ending);
  return startsLine.test(prose) || (endsInMarkup && opensCall.test(prose)) || endsInCloser;
}

/** A request whose answer may well show a call. That it speaks of a format or of JSON is not enough. */
export const ASKS_ABOUT_CALLS =
  /\b(example|show|explain|describe|what|how|write|give|print|generate|output)\b[^.\n]{0,80}(\b(tool|function)[ _-]?call|\b(of|is|me) a call\b(?! (with|for|from|to action|log|script|cent))|\ba call (looks?|to \w+_)|\bcalls? (a |the )?(tool|function)|\bjson\b.{0,30}\bcall|\bchat template|DSML)|(示例|例子|举例|解释|写|生成|输出|怎么|如何)[^。\n]{0,40}(工具调用|函数调用|调用工具)|(工具|函数)调用[^。\n]{0,40}(示例|例子|什么|怎么|怎样)/i;
