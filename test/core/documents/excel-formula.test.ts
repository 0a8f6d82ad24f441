import { expect, test } from 'vitest';
import { areaOf, copiedFormula, mapReferences } from '../../../core/documents/excel/formula';

test.each([
  ['A1+$A1+A$1+$A$1', 'B3+$A3+B$1+$A$1'],
  ['SUM(A1:B2,C:C,$1:2)', 'SUM(B3:C4,D:D,$1:4)'],
  ['LOG10(A1)&"A1 ""B2"""&1E5', 'LOG10(B3)&"A1 ""B2"""&1E5'],
  ["'Q1 ''A1'''!A1+数据!A1+Jan:Mar!A1+[1]Q!A1", "'Q1 ''A1'''!B3+数据!B3+Jan:Mar!B3+[1]Q!B3"],
  ["Tab1[[#This Row],[Q1]]+T[Q1'[A1]+[@Q1]+A1", "Tab1[[#This Row],[Q1]]+T[Q1'[A1]+[@Q1]+B3"],
  ['Tax_A1+A1.b+ZZZ1+税A1+Costs!Rate', 'Tax_A1+A1.b+ZZZ1+税A1+Costs!Rate'],
  ['XFD1', '#REF!'],
])('%s is copied two rows down and a column across as %s', (formula, copied) => {
  expect(copiedFormula(formula, 2, 1)).toBe(copied);
});

test('a new sheet name is quoted where it must be', () => {
  const renamed = (sheet: string) => mapReferences('Old!A1', (reference) => ({ ...reference, sheet }));
  expect(['New', 'Q1', "Al's"].map(renamed)).toEqual(['New!A1', "'Q1'!A1", "'Al''s'!A1"]);
});

test('an area may be given from either corner, or as whole columns', () => {
  expect(areaOf('$d$9:b2')).toEqual({ top: 2, left: 2, bottom: 9, right: 4 });
  expect(areaOf('B:C')).toEqual({ top: 1, left: 2, bottom: 1_048_576, right: 3 });
  expect(areaOf('A0')).toBeUndefined();
});
