#!/usr/bin/env node
// Writes a tiny GGUF model whose weights are a fixed script: after a user message it calls one
// tool, after a tool result it says "All done." It knows nothing. It exists so that a real
// llama-server can check our requests and produce its own streams, errors and cache counts.
//
//   node scripted-gguf.mjs model.gguf read_file '{"file_path": "README.md"}'
//   llama-server -m model.gguf --host 127.0.0.1 --port 8089 -c 32768 -np 1 --jinja
//
// The tokenizer has one token per byte, so prompts count about four times the usual.
import { writeFileSync } from 'node:fs';

const [file, tool, args] = process.argv.slice(2);
if (!args) throw new Error('usage: scripted-gguf.mjs FILE TOOL ARGUMENTS_JSON');

const WIDTH = 64;
const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];
const byteToken = (n) => `<0x${n.toString(16).toUpperCase().padStart(2, '0')}>`;
const vocab = [
  ['<unk>', UNKNOWN],
  ['<s>', CONTROL],
  ['<|im_end|>', CONTROL],
  ['<|im_start|>', CONTROL],
];
for (let n = 0; n < 256; n++) vocab.push([byteToken(n), BYTE]);
const idOf = (text) => vocab.findIndex(([token]) => token === text);

// Each script continues from the prompt's last byte: a newline after a user, a tab after a tool.
const half = Math.ceil(args.length / 2);
const scripts = [
  [
    byteToken(10),
    '<tool_call>',
    `\n{"name": "${tool}", "arguments": `,
    args.slice(0, half),
    `${args.slice(half)}}\n`,
    '</tool_call>',
  ],
  [byteToken(9), 'All', ' done.'],
];
for (const [, ...pieces] of scripts) vocab.push(...pieces.map((piece) => [piece, NORMAL]));

const embedding = new Float32Array(vocab.length * WIDTH);
const output = new Float32Array(vocab.length * WIDTH);
let axis = 0;
for (const script of scripts) {
  script.forEach((token, i) => {
    embedding[idOf(token) * WIDTH + axis] = 1;
    output[idOf(script[i + 1] ?? '<|im_end|>') * WIDTH + axis++] = 10;
  });
}

const template = `{%- if tools %}{{- '<|im_start|>system\\nTools:\\n' }}{%- for t in tools %}{{- t | tojson }}{{- '\\n' }}{%- endfor %}{{- '<|im_end|>\\n' }}{%- endif %}
{%- for m in messages %}{{- '<|im_start|>' + m.role + '\\n' + (m.content or '') }}
{%- for c in m.tool_calls or [] %}{{- '<tool_call>\\n{"name": "' + c.function.name + '", "arguments": ' }}{{- c.function.arguments | tojson }}{{- '}\\n</tool_call>' }}{%- endfor %}
{{- '<|im_end|>\\n' }}{%- endfor %}
{%- if add_generation_prompt %}{{- '<|im_start|>assistant\\n' }}{%- if messages[-1].role == 'tool' %}{{- '\\t' }}{%- endif %}{%- endif %}`;

const raw = (array) => Buffer.from(array.buffer);
const u32 = (n) => raw(Uint32Array.of(n));
const u64 = (n) => raw(BigUint64Array.of(BigInt(n)));
const str = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const int = (n) => [u32(4), u32(n)];
const text = (value) => [u32(8), str(value)];
const flag = (value) => [u32(7), Buffer.of(Number(value))];
const list = (type, items) => [u32(9), u32(type), u64(items.length), ...items];

const metadata = Object.entries({
  'general.architecture': text('llama'),
  'llama.context_length': int(131072),
  'llama.embedding_length': int(WIDTH),
  'llama.block_count': int(1),
  'llama.feed_forward_length': int(WIDTH),
  'llama.attention.head_count': int(1),
  'llama.attention.layer_norm_rms_epsilon': [u32(6), raw(Float32Array.of(1e-5))],
  'tokenizer.ggml.model': text('llama'),
  'tokenizer.ggml.tokens': list(
    8,
    vocab.map(([token]) => str(token)),
  ),
  'tokenizer.ggml.token_type': list(
    5,
    vocab.map(([, type]) => u32(type)),
  ),
  'tokenizer.ggml.bos_token_id': int(idOf('<s>')),
  'tokenizer.ggml.eos_token_id': int(idOf('<|im_end|>')),
  'tokenizer.ggml.add_space_prefix': flag(false),
  'tokenizer.chat_template': text(template),
});

const tensors = [
  ['token_embd', [WIDTH, vocab.length], embedding],
  ['output', [WIDTH, vocab.length], output],
  ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [
    name,
    [WIDTH],
    new Float32Array(WIDTH).fill(1),
  ]),
  ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) => [
    `blk.0.${name}`,
    [WIDTH, WIDTH],
    new Float32Array(WIDTH * WIDTH),
  ]),
];

const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(metadata.length)];
for (const [key, value] of metadata) parts.push(str(key), ...value);
let offset = 0;
for (const [name, shape, data] of tensors) {
  parts.push(str(`${String(name)}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
  offset += data.byteLength;
}
const header = Buffer.concat(parts);
writeFileSync(
  file,
  Buffer.concat([header, Buffer.alloc(-header.length & 31), ...tensors.map(([, , data]) => raw(data))]),
);
