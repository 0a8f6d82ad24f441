import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawDiagram } from '../../../core/features/replies/diagrams';
import { openWindow, startEngine, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

const svgOf = (picture) => Buffer.from(picture.url.split(',')[1], 'base64').toString();

test('the model is told what the front end of each turn can show, and requests only grow', async () => {
  const { engine, session, server, ask, events } = await startEngine();
  const { send } = await openWindow(engine);
  server.play({ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' });

  await ask('From the command line');
  await send('session.message', { id: session.id, text: 'From a window' });
  await until(() => events('turn.ended').length === 2 && !engine.turns.isRunning(session.id));
  await engine.call('session.message', { id: session.id, text: 'From a terminal' });
  await until(() => events('turn.ended').length === 3);

  expect(events('session.prompt')).toMatchObject([{ system: expect.stringContaining('shown as text') }]);
  expect(events('context.note')).toMatchObject([
    { turn: 2, text: expect.stringContaining('mermaid') },
    { turn: 3, text: expect.stringContaining('shown as text') },
  ]);
});

test('a reply names only files of the folder, and shows only images that are free to read', async () => {
  const files = { 'src/index.js': '', 'docs/a.png': PIXEL, 'private/b.png': PIXEL, 'fake.png': 'KEY=1' };
  const config = "permissions:\n  deny: ['read_file(private/**)']";
  const { engine, session, root, project, call } = await startEngine({ files, config });
  writeFiles(root, { 'outside.png': PIXEL });
  symlinkSync(join(root, 'outside.png'), join(project, 'link.png'));

  const { id } = session;
  const found = async (names: string[], folder?: string) =>
    (await engine.call('reply.files', { id, names, folder })).map((file) => file?.path);
  const outside = ['../outside.png', join(root, 'outside.png'), 'link.png'];

  expect(await found([...outside, 'src', 'index.js', 'a\0.js'])).toEqual(Array(6).fill(undefined));
  expect(await found(['a.png', '../src/index.js', '/fake.png'], 'docs')).toEqual([
    'docs/a.png',
    'src/index.js',
    'fake.png',
  ]);
  await call('read_file', { file_path: 'src/index.js' });
  expect(await found(['index.js', join(project, 'fake.png')])).toEqual(['src/index.js', 'fake.png']);

  const image = (path: string) => engine.call('reply.image', { id, path, isDark: false });
  expect(await image('docs/a.png')).toEqual({
    url: `data:image/png;base64,${PIXEL.toString('base64')}`,
    width: 1,
    height: 1,
  });
  for (const path of [...outside, 'private/b.png', 'fake.png'])
    expect([path, await image(path)]).toEqual([path, null]);
});

test('diagrams follow the theme, and one that is wrong or too much has no picture', async () => {
  const chart = 'flowchart LR\n  A[订单] --> B';
  const [light, dark] = await Promise.all(
    [false, true].map((isDark) => drawDiagram('mermaid', chart, isDark)),
  );
  expect(svgOf(light)).toContain('订单');
  expect(svgOf(dark)).not.toBe(svgOf(light));

  for (const source of [
    'sequenceDiagram\nA->>B: hi',
    'pie\n"a": 1',
    'classDiagram\nA <|-- B',
    'stateDiagram-v2\n[*] --> A',
    'erDiagram\nA ||--o{ B : has',
    'mindmap\n  a\n    b',
    'gantt\ndateFormat YYYY-MM-DD\nA :2025-01-01, 3d',
  ])
    expect(await drawDiagram('mermaid', source, false)).toBeDefined();
  for (const source of ['flowchart LR\n  A -->', 'nonsense', chart + ' '.repeat(20_000)])
    expect(await drawDiagram('mermaid', source, false)).toBeUndefined();

  const plain = await drawDiagram('svg', '<svg viewBox="0 0 20 10"><text>a</text></svg>', true);
  expect(plain).toMatchObject({ width: 20, height: 10, needsPaper: false });
  expect(svgOf(plain)).toMatch(/^<svg xmlns=.* color="#e9e9ec"/);
  expect(await drawDiagram('svg', '<svg><rect fill="#000"/></svg>', true)).toMatchObject({
    needsPaper: true,
  });

  const levels = Array.from(
    { length: 9 },
    (_, at) => `<g id="g${at + 1}">${`<use href="#g${at}"/>`.repeat(10)}</g>`,
  );
  for (const source of [
    `<svg><rect id="g0"/>${levels.join('')}</svg>`,
    '<svg><g id="a"><use xlink:href="#a"/></g></svg>',
    '<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>',
    '<html><svg/></html>',
    `<svg>${' '.repeat(500_000)}</svg>`,
  ])
    expect(await drawDiagram('svg', source, false)).toBeUndefined();
});

test('an HTML export draws maths, diagrams and images in one file with no script, and Markdown keeps the TeX', async () => {
  const text = [
    '$a<b$ and $f[x](y)$ for $5[^1], in [a table](a.xlsx). $\\oops$ ![Sales](a.png)',
    '| a |\n|---|\n| b<br>c |',
    '```mermaid\npie\n"a": 1\n```',
    '```svg\n<svg onload="alert(1)"><script>alert(1)</script></svg>\n```',
    '[^1]: With tax.',
  ].join('\n\n');
  const { engine, session, ask } = await startEngine({ files: { 'a.png': PIXEL }, replies: [{ text }] });
  await ask('Show me');
  const exported = async (format) =>
    (await engine.call('session.export', { id: session.id, format, language: 'en' })).text;

  const html = await exported('html');
  expect(html.match(/class="katex"/g)).toHaveLength(2);
  expect(html).toContain('for $5<sup>1</sup>, in a table. $\\oops$');
  expect(html.match(/(?<=<img [^>]*src="data:image\/)\w+/g)).toEqual(['png', 'svg', 'svg']);
  expect(html).not.toMatch(/<script|href=/);
  expect(new Set(html.match(/(?<=url\()[^;)]*/g))).toEqual(new Set(['data:font/woff2']));

  expect(await exported('markdown')).toMatch(
    /\$a< b\$ and \$f\[x\] \(y\)\$[^]*b<br>c[^]*\n\[\^1\]: With tax/,
  );
});
