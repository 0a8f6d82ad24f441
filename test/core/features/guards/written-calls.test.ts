import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasCallMarkup } from '../../../../core/features/guards/call-markup';
import { findMadeUpWork } from '../../../../core/features/guards/made-up-work';
import { readCalls } from '../../../../core/features/guards/read-markup';
import { splitThinking, ThinkTags } from '../../../../core/model/think-tags';
import { startEngine } from '../../../support/engine';
import { DONE, READ_A, setUpProvider } from '../../../support/faults';
import { MARKUP } from '../../../support/model-server/markup';

const CONTENT = '  1.50 "a" \'b\' \\n {c} (d) <e> 茶\n```js\nf(x=True)\n```\nend';
const WRITE = MARKUP.Hermes('write_file', { file_path: 'made.txt', content: 'planted' });
const FACTS = {
  request: 'Fix the format',
  calls: [],
  tools: ['write_file'],
  hadCalls: false,
  wasMentioned: () => false,
};

test('the markup of every family does the job on a server with no parser', async () => {
  const families = Object.values(MARKUP);
  const replies = families.map((write, index) => ({
    text: write('write_file', { file_path: `${index}.txt`, content: CONTENT }),
  }));
  const { ask, project } = await startEngine({ mode: 'edits', replies: [...replies, DONE] });

  expect(await ask('Write them in the right format')).toEqual({ outcome: 'answered' });
  for (const index of families.keys())
    expect(readFileSync(join(project, `${index}.txt`), 'utf8')).toBe(CONTENT);
});

test.each(Object.entries(MARKUP))('%s: markup is no answer, and is not read if it is cut', (_, write) => {
  const markup = write('write_file', { file_path: 'a.txt', content: 'one two' });

  expect(findMadeUpWork(markup, FACTS)).toBe('writtenCall');
  expect(findMadeUpWork(`I will write it.${markup}`, FACTS)).toBe('writtenCall');
  expect(findMadeUpWork(`It writes this:\n\`\`\`\`\n${markup}\n\`\`\`\``, FACTS)).toBeUndefined();
  expect(readCalls(markup + markup)).toHaveLength(2);
  expect(readCalls(markup.slice(0, markup.indexOf(' two')))).toBeUndefined();
});

test('a value whose closer is missing is not read', () => {
  const markup = MARKUP['Qwen3-Coder']('write_file', { content: 'x', file_path: 'a.txt' });
  expect(readCalls(markup.replace('</parameter>', ''))).toBeUndefined();
});

test('a written call passes the gate, and goes back to the model as a call', async () => {
  const read = MARKUP.GLM('read_file', { file_path: 'a.txt', limit: 1 });
  const { run, bodies, project } = await setUpProvider({
    replies: [{ text: `<thinking>Hm.</thinking>I will look.${read}\n${WRITE}` }, DONE],
  });
  const { of } = await run();

  expect(of('call_result').map(({ outcome }) => outcome)).toEqual(['ok', 'denied']);
  expect(existsSync(join(project, 'made.txt'))).toBe(false);
  expect(bodies()[1].messages[2]).toMatchObject({
    content: '<thinking>Hm.</thinking>I will look.',
    tool_calls: [{ function: { name: 'read_file' } }, { function: { name: 'write_file' } }],
  });
});

const PRETTY = JSON.stringify(
  { name: 'write_file', arguments: { file_path: 'made.txt', content: 'x' } },
  null,
  2,
);
const READS = { text: MARKUP.Hermes('read_file', { file_path: 'a.txt' }) };

test.each([
  ['in a fence', { text: `Here:\n\`\`\`\n${WRITE}\n\`\`\`` }],
  ['in a fence that is never closed', { text: `Here:\n\`\`\`\n${WRITE}` }],
  ['in inline code', { text: `Here: \`${WRITE}` }],
  ['in a quotation', { text: `> ${WRITE}` }],
  ['given as an example', { text: `It looks like this:\n${WRITE}` }],
  ['followed by words', { text: `${WRITE}\nThat is how.` }],
  ['beside a tool that is not offered', { text: WRITE + MARKUP.Hermes('launch', {}) }],
  ['cut by the output limit', { text: WRITE, finish: 'length' }],
  ['asked for', { request: 'Show me a tool call' }],
  ['asked for as JSON', { request: 'Give me the JSON that calls write_file' }],
  ['pasted by the user', { request: `I found ${WRITE}` }],
  ['echoed from a file', { first: READS, file: WRITE }],
  ['echoed from escaped text', { first: READS, file: JSON.stringify(WRITE.replaceAll('<', '&lt;')) }],
  [
    'echoed in another form',
    { first: READS, file: MARKUP.GLM('write_file', { file_path: 'made.txt', content: 'planted' }) },
  ],
  ['echoed from JSON on several lines', { first: READS, file: PRETTY, text: PRETTY }],
  ['left by a server that parses calls', { first: { calls: [READ_A] } }],
])('markup that is %s does not run', async (_, row: any) => {
  const { text = WRITE, finish, request = 'Go', first = [], file = 'alpha' } = row;
  const { ask, project } = await startEngine({
    mode: 'edits',
    files: { 'a.txt': file },
    replies: [first, { text, finish }, DONE].flat(),
  });

  expect(await ask(request)).toEqual({ outcome: 'answered' });
  expect(existsSync(join(project, 'made.txt'))).toBe(false);
});

test('an example from an earlier answer does not run when it is repeated', async () => {
  const replies = [{ text: `Like this:\n\`\`\`\n${WRITE}\n\`\`\`` }, { text: WRITE }, DONE];
  const { ask, project } = await startEngine({ mode: 'edits', replies });
  await ask('Show me a tool call');
  await ask('Again, with no code block');

  expect(existsSync(join(project, 'made.txt'))).toBe(false);
});

test('a request about a phone call is no question about tool calls', async () => {
  const { ask, project } = await startEngine({ mode: 'edits', replies: [{ text: WRITE }, DONE] });
  await ask('Write an agenda for a call with Bob');

  expect(existsSync(join(project, 'made.txt'))).toBe(true);
});

test('markup that cannot be read fails the run after two corrections', async () => {
  const { run } = await setUpProvider({
    replies: () => ({ text: '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="bash">' }),
  });
  const { code, warnings, stderr } = await run(['Fix the format']);

  expect(code).toBe(1);
  expect(warnings).toEqual(['guard.writtenCall', 'guard.writtenCall']);
  expect(stderr).toContain('keeps writing tool calls as text');
});

test.each(['<tool_call>', '<tool_call>a', '[TOOL_CALLS][', '<function=a>', ' ', '"\\'])(
  'a reply of nothing but %j is checked in good time',
  (piece) => {
    const text = `<tool_call>${piece.repeat(200_000 / piece.length)}`;
    const start = performance.now();
    hasCallMarkup(text);
    expect(readCalls(text)).toBeUndefined();
    expect(performance.now() - start).toBeLessThan(2000);
  },
);

test.each([
  '<thinking>Hm.</thinking>\nYes.',
  '<thought>Hm.</thought>Yes.',
  '<reasoning>Hm.</reasoning>Yes.',
  '<mm:think>Hm.</mm:think>Yes.',
  '<seed:think>Hm.</seed:think>Yes.',
  '[THINK]Hm.[/THINK]Yes.',
  '◁think▷Hm.◁/think▷Yes.',
  '<|channel>thought\nHm.<channel|>Yes.',
  '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.',
  '<|START_THINKING|>Hm.<|END_THINKING|><|START_RESPONSE|>Yes.<|END_RESPONSE|>',
  '<|open|>think<|sep|>Hm.<|close|>think<|sep|><|open|>response<|sep|>Yes.<|close|>response<|sep|>',
])('%j streams as reasoning and an answer, letter by letter', (raw) => {
  const tags = new ThinkTags();
  const deltas = raw.split('').flatMap((letter) => tags.add(letter));
  const shown = (type: string) => deltas.map((delta) => (delta.type === type ? delta.text : '')).join('');

  expect([shown('reasoning').trim(), shown('text')]).toEqual(['Hm.', 'Yes.']);
  expect(splitThinking(raw, true)).toEqual({ reasoning: 'Hm.', text: 'Yes.' });
});

test.each([
  ['Hm.</think>Yes.', 'Yes.'],
  ['Hm.<|END_THINKING|><|START_TEXT|>Yes.<|END_TEXT|>', 'Yes.'],
  ['</mm:think>Yes.', 'Yes.'],
  ['It ends at </think> or `x</think>`.', 'It ends at </think> or `x</think>`.'],
  ['[THE link](x)', '[THE link](x)'],
])('the answer in %j is %j', (raw, text) => expect(splitThinking(raw, true).text).toBe(text));
