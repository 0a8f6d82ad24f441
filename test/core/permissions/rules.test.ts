import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ruleSchema } from '../../../core/config/schema';
import type { Touch } from '../../../core/permissions/effects';
import { judge, type Policy } from '../../../core/permissions/policy';

const BASE: Policy = {
  mode: 'normal',
  allow: [],
  ask: [],
  deny: [],
  workspace: '/project',
  home: '/home/.cairn',
};
const RUNS = { seed: 2, numRuns: 2000 };

const decide = (rules: Partial<Policy>, touch: Touch) =>
  judge({ ...BASE, ...rules }, 'tool', [touch]).decision;
const command = (target: string): Touch => ({ kind: 'command', target });

function suggestedFor(touch: Touch) {
  const verdict = judge(BASE, 'tool', [touch]);
  return { allow: [ruleSchema.parse(verdict.decision === 'ask' && verdict.rule)] };
}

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

test('the rule suggested for a command covers that command and no wider one', () => {
  fc.assert(
    fc.property(odd, odd, (tail, other) => {
      const own = `ls ${tail}`.trim();
      const rules = suggestedFor(command(own));

      expect(decide(rules, command(own))).toBe('allow');
      const wider = [
        own + other,
        `${own} ${other}`,
        other + own,
        own.replaceAll('*', other),
        own.slice(0, -1),
      ];
      for (const text of wider.filter((each) => each.trim() !== own))
        expect(decide(rules, command(text))).toBe('ask');
    }),
    RUNS,
  );
});

test.each([
  ['git diff', 'allow'],
  ['git diff --stat', 'allow'],
  ['git difftool', 'ask'],
  ['git diff; touch x', 'ask'],
  ['git diff\ntouch x', 'ask'],
  ['git diff $(touch x)', 'ask'],
  ['git diff > x', 'ask'],
])('allowing git diff with any arguments makes %j %s', (text, decision) => {
  for (const rule of ['Bash(git diff *)', 'Bash(git diff:*)'])
    expect(decide({ allow: [rule] }, command(text))).toBe(decision);
});

test.each(['git push', 'ls && git push origin', 'CI=1 /usr/bin/git  push', `sh -c 'git "push"'`])(
  'a deny rule for git push holds against %j',
  (text) => {
    expect(decide({ mode: 'bypass', deny: ['Bash(git push *)'] }, command(text))).toBe('deny');
  },
);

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
