import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ruleSchema } from '../../../core/config/schema';
import type { Touch } from '../../../core/permissions/effects';
import { judge, type Policy } from '../../../core/permissions/policy';
import { quoted } from '../../../core/permissions/rules';
import { setUpChecker } from './checker';

const { base, decide: decideLine, verdict } = setUpChecker();
const BASE: Policy = { ...base, workspace: '/project' };
const RUNS = { seed: 2, numRuns: 2000 };

const decide = (rules: Partial<Policy>, touch: Touch) =>
  judge({ ...BASE, ...rules }, 'tool', [touch]).decision;
const suggestedFor = (touch: Touch) => ({
  allow: judge(BASE, 'tool', [touch]).rules.map((rule) => ruleSchema.parse(rule)),
});

const odd = fc.string({
  unit: fc.constantFrom(...'ab *?\\[]{}()!+@|^$."\',:;~#-\n中'.split('')),
  minLength: 1,
  maxLength: 8,
});
const name = odd.filter((text) => text !== '.' && text !== '..');

test.skipIf(process.platform === 'win32')(
  'the rule suggested for a path covers that path and no neighbour',
  () => {
    const place = fc.constantFrom(['write', '/project'], ['write', '/project/src'], ['read', '/elsewhere']);

    fc.assert(
      fc.property(place, name, name, ([kind, folder], own, other) => {
        const touch = (file: string) => ({ kind, target: `${folder}/${file}` }) as Touch;
        const rules = suggestedFor(touch(own));

        expect(decide(rules, touch(own))).toBe('allow');
        const neighbours = [
          other,
          own + other,
          other + own,
          own.replace(/[*?]/g, 'a'),
          own.replace(/["\\]/g, '') || 'a',
        ];
        for (const file of neighbours.filter((each) => each !== own && !/^\.\.?$/.test(each)))
          expect(decide(rules, touch(file))).toBe('ask');
      }),
      RUNS,
    );
  },
);

test('the rule suggested for an odd command covers that command and no wider one (C2)', async () => {
  const line = (...args: string[]) => ['./tool', '-x', ...args.map(quoted)].join(' ');
  const oneLine = odd.filter((text) => !text.includes('\n'));

  await fc.assert(
    fc.asyncProperty(oneLine, oneLine, async (own, other) => {
      const allow = (await verdict(line(own))).rules.map((rule) => ruleSchema.parse(rule));
      expect(await decideLine(line(own), { allow })).toBe('allow');

      const wider = [
        line(own + other),
        line(own, other),
        line(other + own),
        line(own.replaceAll('*', other)),
      ];
      for (const text of wider.filter((each) => each !== line(own)))
        expect(await decideLine(text, { allow })).toBe('ask');
    }),
    { ...RUNS, numRuns: 300 },
  );
});

test.each([
  ['npm test', 'allow'],
  ['npm "test" -- --watch', 'allow'],
  ['npm tests', 'ask'],
  ['npm test; touch x', 'ask'],
  ['npm test\ntouch x', 'ask'],
  ['npm test $(touch x)', 'ask'],
  ['npm test > x', 'ask'],
])('allowing npm test with any arguments makes %j %s', async (text, decision) => {
  for (const rule of ['Bash(npm test *)', 'Bash(npm test:*)', 'Bash(npm "test" *)'])
    expect(await decideLine(text, { allow: [rule] })).toBe(decision);
});

test.each([
  ['notes.txt', '/project/deep/NOTES.txt', true],
  ['notes.txt', '/elsewhere/notes.txt', true],
  ['notes.txt', '/project/my-notes.txt', false],
  ['/notes.txt', '/project/deep/notes.txt', false],
  ['./docs', '/project/docs/a/b.md', true],
  ['docs/', '/project/deep/docs/b.md', true],
  ['docs/*.md', '/project/docs/.b.md', true],
  ['docs/**', '/project/docs/a\nb', true],
  ['*.{md,txt}', '/project/a/b.txt', true],
  ['app/(admin)/**', '/project/app/(admin)/page.tsx', true],
  ['app/(admin)/**', '/project/app/admin/page.tsx', false],
  ['/', '/project/a', true],
  ['//elsewhere/**', '/elsewhere/a', true],
  ['//elsewhere/**', '/project/elsewhere/a', false],
])('denying Read(%j) and reading %j: %s', (pattern, target, isDenied) => {
  expect(decide({ deny: [`Read(${pattern})`] }, { kind: 'read', target }) === 'deny').toBe(isDenied);
});
