import { expect, test } from 'vitest';
import { PlainLines } from '../../../core/tools/shell/plain-lines';

function clean(pieces: Iterable<string>) {
  const lines = new PlainLines((text) => text.replaceAll('secret-key', '[hidden]'));
  return Array.from(pieces, (piece) => lines.add(piece)).join('') + lines.end();
}

test.each([
  ['colours', '\x1b[1;31mred\x1b(B\x1b[m\n', 'red\n'],
  ['links and titles', '\x1b]0;title\x07\x1b]8;;https://a.example\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['a progress bar', 'get\n 1%\r50%\r\x1b[Kdone\r\nnext\r', 'get\ndone\nnext'],
  ['a spinner', '|\x1b[1G/\x1b[1Gready\n', 'ready\n'],
  ['bells and zero bytes', 'a\x07\0\tb', 'a\tb'],
  ['a key with a colour inside', 'secret\x1b[0m-key\n', '[hidden]\n'],
])('output with %s is made plain, however it is cut up', (_, printed, plain) => {
  expect([clean([printed]), clean(printed)]).toEqual([plain, plain]);
});

test('a key is hidden where a very long line is passed on in the middle of it', () => {
  const long = 'x'.repeat(100_000);
  expect(clean([`${long}secret`, `-key${long}`])).toBe(`${long}[hidden]${long}`);
});

test('a progress bar that never ends its line leaves only its last state', () => {
  expect(clean(Array.from({ length: 2000 }, (_, index) => `${'#'.repeat(70)} ${index}\r`))).toBe(
    `${'#'.repeat(70)} 1999`,
  );
});
