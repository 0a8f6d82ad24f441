type Args = Record<string, string | number>;

const each = (args: Args, write: (key: string, value: string | number) => string, between = '') =>
  Object.entries(args)
    .map(([key, value]) => write(key, value))
    .join(between);

const json = JSON.stringify;
const isText = (value: unknown) => typeof value === 'string';
const python = (name: string, args: Args) => `${name}(${each(args, (k, v) => `${k}=${json(v)}`, ', ')})`;
const gemma = (args: Args, quote: string) =>
  each(args, (k, v) => `${k}:${isText(v) ? quote + v + quote : v}`, ',');
const M3 = ']<]minimax[>[';

function dsml(token: string, block: string) {
  return (name: string, args: Args) =>
    `\n\n<${token}${block}>\n<${token}invoke name="${name}">\n` +
    each(args, (k, v) => `<${token}parameter name="${k}" string="${isText(v)}">${v}</${token}parameter>\n`) +
    `</${token}invoke>\n</${token}${block}>`;
}

/** A call as each family's chat template writes it, which is what a server with no parser sends as text. */
export const MARKUP: Record<string, (name: string, args: Args) => string> = {
  'DeepSeek V4.1': dsml('｜DSML｜ ', 'calls'),
  'DeepSeek V4': dsml('｜DSML｜', 'tool_calls'),
  'DeepSeek V3.2': dsml('｜DSML｜', 'function_calls'),
  'DeepSeek V3.1': (name, args) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${name}<｜tool▁sep｜>${json(args)}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek R1': (name, args) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(args)}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  Hermes: (name, args) => `<tool_call>\n${json({ name, arguments: args })}\n</tool_call>`,
  'Qwen3-Coder': (name, args) =>
    `<tool_call>\n<function=${name}>\n${each(args, (k, v) => `<parameter=${k}>\n${v}\n</parameter>\n`)}</function>\n</tool_call>`,
  Seed: (name, args) =>
    `<seed:tool_call>\n<function=${name}>\n${each(args, (k, v) => `<parameter=${k}>${v}</parameter>\n`)}</function>\n</seed:tool_call>`,
  GLM: (name, args) =>
    `<tool_call>${name}${each(args, (k, v) => `<arg_key>${k}</arg_key><arg_value>${v}</arg_value>`)}</tool_call>`,
  'Kimi K2': (name, args) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.${name}:0<|tool_call_argument_begin|>${json(args)}<|tool_call_end|><|tool_calls_section_end|>`,
  'Kimi K3': (name, args) =>
    `<|open|>tools<|sep|><|open|>call tool="${name}" index="1"<|sep|>` +
    each(
      args,
      (k, v) => `<|open|>argument key="${k}" type="${typeof v}"<|sep|>${v}<|close|>argument<|sep|>`,
    ) +
    '<|close|>call<|sep|><|close|>tools<|sep|>',
  'MiniMax M2': (name, args) =>
    `<minimax:tool_call>\n<invoke name="${name}">\n${each(args, (k, v) => `<parameter name="${k}">${v}</parameter>\n`)}</invoke>\n</minimax:tool_call>`,
  'MiniMax M3': (name, args) =>
    `${M3}<tool_call>\n${M3}<invoke name="${name}">${each(args, (k, v) => `${M3}<${k}>${v}${M3}</${k}>`)}${M3}</invoke>\n${M3}</tool_call>`,
  'gpt-oss': (name, args) =>
    `<|start|>assistant<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(args)}`,
  Mistral: (name, args) => `[TOOL_CALLS]${name}[ARGS]${json(args)}`,
  'Mistral Nemo': (name, args) => `[TOOL_CALLS]${json([{ name, arguments: args }])}`,
  'Llama 3.1': (name, args) => `<|python_tag|>${json({ name, parameters: args })}`,
  'Llama 3.2': (name, args) => json({ name, parameters: args }),
  'Llama 4': (name, args) => `[${python(name, args)}]`,
  LFM: (name, args) => `<|tool_call_start|>[${python(name, args)}]<|tool_call_end|>`,
  Olmo: (name, args) => `<function_calls>${python(name, args)}</function_calls>`,
  'Gemma 4': (name, args) => `<|tool_call>call:${name}{${gemma(args, '<|"|>')}}<tool_call|>`,
  FunctionGemma: (name, args) =>
    `<start_function_call>call:${name}{${gemma(args, '<escape>')}}<end_function_call>`,
  Command: (name, args) =>
    `<|START_ACTION|>${json([{ tool_call_id: '0', tool_name: name, parameters: args }])}<|END_ACTION|>`,
  Granite: (name, args) => `<|tool_call|>${json([{ name, arguments: args }])}`,
  Nemotron: (name, args) => `<TOOLCALL>${json([{ name, arguments: args }])}</TOOLCALL>`,
};
