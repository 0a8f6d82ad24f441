import { expect, test } from 'vitest';
import { combined } from '../../src-renderer/files/viewers/combine';

const lines = (text?: string) => text?.replaceAll(' ', '\n');

test.each([
  ['neighbouring lines', 'a b c ', 'a B c ', 'A b c ', 'A B c '],
  ['an insertion before a changed line', 'a b', 'a x b', 'a B', 'a x B'],
  ['an insertion after a changed last line', 'a b', 'a b c', 'a B', 'a B c'],
  ['a removal, and lines that push it down', 'a b c', 'a c', 'x y a b c', 'x y a c'],
  ['the same change on both sides', 'a b c', 'A b C', 'A b c', 'A b C'],
  [
    'a line that has a twin',
    'f a b x c d g a b x c d',
    'f a b Y c d g a b x c d',
    'f A b x c d g a b x c d',
    'f A b Y c d g a b x c d',
  ],
  ['two changes of one line', 'a b', 'a B', 'a X', undefined],
  ['a change of a removed line', 'a b c d', 'a b C d', 'a d', undefined],
  ['two insertions at one place', 'a b', 'a x b', 'a y b', undefined],
])('combining %s', (_, base, mine, theirs, both) => {
  expect(combined(lines(base), lines(mine), lines(theirs))).toBe(lines(both));
  expect(combined(lines(base), lines(theirs), lines(mine))).toBe(lines(both));
});
