import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';

async function calculate(expressions: string[]) {
  const { calls } = await startEngine();
  return calls(...expressions.map((expression) => ({ name: 'calculator', args: { expression } })));
}

test('arithmetic follows the usual precedence, and shows no digit that it is not sure of', async () => {
  const expected = {
    '2 + 3 * 4': '14',
    '(2 + 3) * 4': '20',
    '10 - 4 - 3': '3',
    '24 / 4 / 2': '3',
    '2 ^ 3 ** 2': '512',
    '-2 ^ 2': '-4',
    '2 ^ -1 * 4': '2',
    '7 % 4 * -2': '-6',
    '0.1 + .2': '0.3',
    '1e3 + MAX(1, sqrt(16), 2)': '1004',
    'round(pi * 100) + ln(e)': '315',
    '2 ^ 53 - 1': '9007199254740991',
    '2 ^ 64': '1.84467440737096e+19',
    [`${'('.repeat(499)}1${')'.repeat(499)}`]: '1',
  };
  expect((await calculate(Object.keys(expected))).map((result) => result.output)).toEqual(
    Object.values(expected),
  );
});

test('code, nonsense and results that are no number are refused', async () => {
  const code = ['process.pid', 'constructor', 'this', '1; 2', '`1`', '[1]'];
  const results = await calculate([
    ...code,
    '1 2',
    '1,000',
    '(1',
    'pow(2)',
    '1/0',
    'sqrt(-1)',
    ' ',
    '1+'.repeat(600),
  ]);

  expect(
    results.filter(({ outcome, output }) => outcome !== 'error' || output.includes('unexpected error')),
  ).toEqual([]);
});
