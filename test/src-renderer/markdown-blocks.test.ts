import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitBlocks, splitGrown, withoutUnfinished } from '../../src-renderer/chat/markdown-blocks';

const PIECES = [
  '\n',
  '\n',
  '\n\n',
  '\r\n',
  'word',
  '# ',
  '- ',
  '1. ',
  '  ',
  '    ',
  '```',
  '> ',
  '| a |',
  '|---|',
  '===',
  '---',
  '**',
  '中',
  '$$',
  '\\[',
  '\\]',
  '[^a]',
  ': ',
];

test('a text that is parsed as it grows comes out as if it were parsed whole', () => {
  const shapeOf = (blocks) =>
    blocks.map(({ tokens }) => tokens.map(({ type, content, hidden }) => [type, content, hidden]));

  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }), (pieces) => {
      let parsed = { text: '', blocks: [] };
      for (const piece of pieces)
        parsed = { text: parsed.text + piece, blocks: splitGrown(parsed, parsed.text + piece) };

      expect(shapeOf(parsed.blocks)).toEqual(shapeOf(splitBlocks(parsed.text)));
    }),
    { seed: 8, numRuns: 300 },
  );
});

test.each([
  'So $a*b*c + d$ holds',
  'So \\(a*b*c\\) holds',
  'So\n$$\na*b*c\n- d\n$$',
  'So\n\n\\[\na*b*c\n= d\n\\]',
])('no part of the formula in %j shows as text while it arrives', (text) => {
  for (let end = 1; end <= text.length; end++) {
    const shown = splitBlocks(text.slice(0, end))
      .flatMap(({ tokens }) => tokens.flatMap(({ children }) => withoutUnfinished(children ?? [])))
      .map(({ type, content }) => (type === 'text' ? content : ''));
    expect(shown.join('')).not.toMatch(/[abc$*]/);
  }
});
