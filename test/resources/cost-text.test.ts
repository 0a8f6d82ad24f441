import { expect, test } from 'vitest';
import { spendText } from '../../resources/translations/cost-text';

test.for([
  [0, 0, 0, '$0.00'],
  [0.000_01, 1, 0, '<$0.0001'],
  [0.0123, 1, 0, '$0.0123'],
  [3, 2, 1, '≥ $3.00'],
  [0, 2, 2, undefined],
] as const)(
  '%d dollars for %d requests, %d of them with no price, read as %s',
  ([cost, requests, unpriced, text]) => {
    expect(spendText({ cost, requests, unpriced })).toBe(text);
  },
);
