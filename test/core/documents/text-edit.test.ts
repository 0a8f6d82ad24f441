import { expect, test } from 'vitest';
import { lineText, planEdit, stepsOf, type Line } from '../../../core/documents/office/text-edit';

const line = (lead: string, ...texts: string[]): Line => ({
  lead,
  pieces: texts.map((text) => ({ text, isMark: text === '**' })),
});
const LINES = [
  line('# ', 'Terms'),
  line(''),
  line('1. ', 'The ', '**', 'fee', '**', ' is 1', '00 euros.'),
  line('2. ', 'It’s due in 1 week.'),
];

function planned(from: string, to: string, isForAll = false): string[] {
  return planEdit(LINES, { from, to, isForAll, isTracked: false }).replacements.flatMap(
    ({ changes, skipped }) =>
      changes.flatMap((change) => {
        if (change.kind === 'keep') return [];
        if (change.kind === 'add') return `+${change.to}`;
        if (change.kind !== 'change') return `-${lineText(change.line)}`;

        const steps = stepsOf(change.line.pieces, change.to.replace(/^\d\. /, ''), skipped);
        return steps
          .map(({ kind, text }) => ({ keep: text, drop: `[-${text}]`, add: `[+${text}]` })[kind])
          .join('');
      }),
  );
}

test.each([
  ['The fee is', 'The price is', ['The **[-fee][+price]** is 100 euros.']],
  ['1. The **fee** is 100', '1. The **fee** is 250', ['The **fee** is [-1][-0][+25]0 euros.']],
  ["It's due", "It's payable", ['It’s [-due][+payable] in 1 week.']],
  ['Terms\nThe fee', 'Terms\n\nRead them.\n\nThe fee', ['+Read them.']],
  ['2. It’s due', '2. Tax is extra.\n3. It’s due', ['+2. Tax is extra.', 'It’s due in 1 week.']],
  ['The fee is 100 euros.\n', '', ['-1. The **fee** is 100 euros.']],
])('replacing %j changes only what differs', (from, to, expected) => {
  expect(planned(from, to)).toEqual(expected);
});

test('a miss shows the nearest line, and a list number is no match', () => {
  expect(() => planned('It’s due in 2 week.', 'x')).toThrow('4|2. It’s due in 1 week.');
  expect(() => planned('1', '7')).toThrow('matches 2 places');
  expect(planned('1', '7', true)).toHaveLength(2);
});
