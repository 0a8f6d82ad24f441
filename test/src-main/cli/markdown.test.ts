import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { markdownLines } from '../../../src-main/cli/markdown';
import { fit, widthOf } from '../../../src-main/cli/styled-text';
import { ReplyStream } from '../../../src-main/cli/tui/reply-stream';

const plain = (text: string, width = 40) => markdownLines(text, width).map(stripVTControlCharacters);

const TABLE = '| File | 说明 | Lines |\n|---|---|--:|\n| a.ts | 修复了解析器 | 2 |\n| b.ts | same | 120 |';

test('columns line up by the width of their characters', () => {
  expect(plain(TABLE)).toEqual([
    'File  说明          Lines',
    '────  ────────────  ─────',
    'a.ts  修复了解析器      2',
    'b.ts  same            120',
  ]);
});

test.each([24, 16])('a table in %i columns loses nothing and overflows nowhere', (width) => {
  const lines = plain(TABLE, width);
  expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
  for (const character of '修复了解析器120') expect(lines.join('')).toContain(character);
});

test('lists hang, links keep their address, and code keeps its long lines', () => {
  const code = `x = "${'long '.repeat(9)}"`;
  const text = `9. one two three four five\n10. [a](http://b.test)\n    - 中文中文中文中文中文\n\n\`\`\`\n${code}\n\`\`\``;

  expect(plain(text, 22)).toEqual([
    ' 9. one two three four',
    '    five',
    '10. a (http://b.test)',
    '    • 中文中文中文中文',
    '      中文',
    '',
    `  ${code}`,
  ]);
});

test('no part of Markdown lets a control character through, not even as an entity', () => {
  const bad = '\u001B]0;x\u0007\u009B2J&#13;&#27;&#x9b;\b';
  const places = [
    '@',
    '# @',
    '`@`',
    '```@\n@\n```',
    '    @',
    '> @',
    '- **@**',
    '[@](<@> "@")',
    '![@](@)',
    '|@|\n|-|\n|@|',
  ];

  for (const place of places) {
    const shown = markdownLines(place.replaceAll('@', bad), 200).join('');
    expect(shown.replaceAll(new RegExp('\u001B'.concat('\\[\\d+m'), 'g'), '')).not.toMatch(/\p{Cc}/u);
    expect(shown).toContain('\\u{1B}]0;x');
  }
});

test('a line is cut between characters, to its width', () => {
  expect([fit('中文中文', 6), fit('a\nb', 9), fit('👨‍👩‍👧👨‍👩‍👧👨‍👩‍👧', 5)]).toEqual(['中文…', 'a ⏎ b', '👨‍👩‍👧👨‍👩‍👧…']);
});

test('a reply that streams a character at a time comes out as if it had come whole', () => {
  const text = `# T\n\nIntro\n${TABLE}\n\n1. a\n\n2. b\n\nTitle\n===\n\n\`\`\`\nx\n\ny\n\`\`\`\r\n\r\n- c\n- d\n\nEnd`;
  const blocks: string[] = [];
  const reply = new ReplyStream((markdown) => blocks.push(plain(markdown).join('\n')));

  for (const character of text) {
    reply.add(character);
    reply.settle();
  }
  expect(blocks.length).toBeGreaterThan(4);

  reply.endStep(text);
  reply.finish();
  expect(blocks.join('\n\n')).toBe(plain(text).join('\n'));
});

test('what a failed step left unsettled goes, and a reply that was cut off is joined', () => {
  const blocks: string[] = [];
  const reply = new ReplyStream((markdown) => blocks.push(markdown));

  for (const [streamed, final] of [
    ['```\nfir', '```\nfir'],
    ['lost', ''],
    ['st\n```', 'st\n```'],
  ]) {
    reply.startStep();
    reply.add(streamed);
    reply.endStep(final);
  }
  reply.finish();
  expect(blocks).toEqual(['```\nfirst\n```']);
});
