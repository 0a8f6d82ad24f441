import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitBlocks, splitGrown } from '../../src-renderer/chat/markdown-blocks';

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
