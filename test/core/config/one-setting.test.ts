import { diffArrays } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { valueAt, withValue } from '../../../core/config/changes';
import { editYaml } from '../../../core/config/yaml-lines';

const SETTINGS: Record<string, unknown> = {
  model: 'large',
  maxSteps: 40,
  providers: {
    '公司网关（内网）': { baseUrl: 'http://10.0.0.1:8000/v1', headers: { 'X-Team': 'a: b', 'X-Id': '007' } },
    work: { baseUrl: 'https://work.example', protocol: 'anthropic' },
  },
  routing: { fallbacks: ['one', 'two', 'three'], breaker: { failures: 3, restSeconds: 9 }, hook: 'pick #1' },
  permissions: { mode: 'edits', network: ['a.test', '*.b.test'] },
};

const LISTS = [
  ['routing', 'fallbacks'],
  ['permissions', 'network'],
];
const SCALARS = [
  ['model'],
  ['maxSteps'],
  ['providers', '公司网关（内网）', 'baseUrl'],
  ['providers', '公司网关（内网）', 'headers', 'X-Team'],
  ['providers', '公司网关（内网）', 'headers', 'X-Id'],
  ['providers', 'work', 'protocol'],
  ['routing', 'breaker', 'failures'],
  ['routing', 'hook'],
  ['permissions', 'mode'],
];
const UNSET = [
  ['maxCost'],
  ['memory', 'recall'],
  ['providers', 'a: b', 'baseUrl'],
  ['routing', 'breaker', 'new'],
];

/** The settings as a person might lay them out. Each line comes with the keys of what is written on it. */
function layOut(choices: Iterator<number>): { text: string; keys: string[] }[] {
  const pick = <T>(...options: T[]): T => options[choices.next().value % options.length];
  const unit = pick('  ', '    ', '   ');
  const lines = [];
  const add = (indent: string, text: string, keys: string[]) => {
    const above = pick(null, null, '', `${indent}# above ${lines.length}`, `#   left ${lines.length}`);
    if (above !== null) lines.push({ text: above, keys: [] });
    lines.push({ text: indent + text + pick('', '', '  ', `   # beside ${lines.length}`), keys });
  };
  const scalar = (value: unknown) => {
    if (typeof value !== 'string') return String(value);
    return pick(`"${value}"`, `'${value}'`, /^[a-z][\w./]*$/.test(value) ? value : `"${value}"`);
  };

  const write = (map: object, indent: string, above: string[]) => {
    for (const [name, value] of Object.entries(map)) {
      const keys = [...above, name];
      const key = `${pick(name, name, `"${name}"`)}:`;
      const style = pick('block', 'block', 'one line', 'brackets');

      if (typeof value !== 'object') add(indent, key + pick(' ', '    ') + scalar(value), keys);
      else if (style === 'one line') add(indent, `${key} ${JSON.stringify(value)}`, keys);
      else if (!Array.isArray(value)) {
        add(indent, key, ['']);
        write(value, indent + unit, keys);
      } else if (style === 'brackets') {
        add(indent, `${key} [`, ['']);
        for (const item of value)
          lines.push({ text: `${indent}${unit}${scalar(item)}, # ${item}`, keys: [...keys, item] });
        lines.push({ text: `${indent}${unit}]`, keys: [] });
      } else {
        add(indent, key, ['']);
        const inner = indent + pick('', unit);
        for (const item of value) add(inner, `- ${scalar(item)}`, [...keys, item]);
      }
    }
  };
  write(SETTINGS, '', []);
  return [...lines, { text: 'systemPrompt: >\n  Folded   text\n  # kept', keys: [] }];
}

const values = fc.oneof(
  fc.string({ minLength: 1 }),
  fc.constantFrom('true', '007', "it's", 'a: b # c', '*x', '[a, b]', 'two\nlines', '中文', 5, false),
);

/** `line` holds the keys of the one line that may change. */
const changes = fc.oneof(
  fc
    .tuple(fc.constantFrom(...SCALARS, ...UNSET), values)
    .map(([keys, value]) => ({ keys, value, line: keys })),
  fc.constantFrom(...SCALARS).map((keys) => ({ keys, value: undefined, line: keys })),
  fc.tuple(fc.constantFrom(...LISTS), fc.nat(1), fc.boolean()).map(([keys, index, isRemoved]) => {
    const list = valueAt(SETTINGS, keys) as string[];
    return isRemoved
      ? { keys, value: list.toSpliced(index, 1), line: [...keys, list[index]] }
      : { keys, value: [...list, 'added'], line: [...keys, 'added'] };
  }),
);

test('saving one setting leaves every other line of the config as it was', () => {
  const property = fc.property(
    fc.infiniteStream(fc.noBias(fc.nat(59))),
    changes,
    (choices, { keys, value, line }) => {
      const lines = layOut(choices);
      const before = `${lines.map(({ text }) => text).join('\n')}\n`;
      const after = editYaml(before, keys, value);
      expect(parse(after)).toEqual(withValue(parse(before), keys, value));

      const own = lines.filter(
        (each) => each.keys.length > 0 && each.keys.every((key, at) => key === line[at]),
      );
      const parts = diffArrays(before.split('\n'), after.split('\n'));
      const linesThat = (were: 'added' | 'removed') =>
        parts.flatMap((part) => (part[were] ? part.value : []));

      expect(own.map(({ text }) => text)).toEqual(expect.arrayContaining(linesThat('removed')));
      expect(linesThat('added').length).toBeLessThanOrEqual(keys.length);

      // The comment on the changed line stays too, unless the setting was removed.
      const isRemoved = value === undefined || Array.isArray(value);
      const comments = (text: string) => (isRemoved ? [] : text.match(/ {3}# beside \d+$/gm));
      expect(comments(after)).toEqual(comments(before));
    },
  );
  fc.assert(property, { seed: 19, numRuns: 200 });
});

test.each([
  ["a: 'x'   # mine\n", ['a'], "it's", "a: 'it''s'   # mine\n"],
  [
    'a:\n  # one\n  - x # X\n  - y # Y\nb: 1\n',
    ['a'],
    ['y', 'x'],
    'a:\n  - y # Y\n  # one\n  - x # X\nb: 1\n',
  ],
  ['a:\n- p: 1 # P\n  m: 2\n', ['a'], [{ p: 1, m: 3 }], 'a:\n- p: 1 # P\n  m: 3\n'],
  ['a:\n  - p: 1\n    m: 2\n', ['a'], [{ m: 2 }], 'a:\n  - m: 2\n'],
  ['a: [x, y] # mine\n', ['a'], ['y', 'z', 'x'], 'a: [y, z, x] # mine\n'],
  ['a: [] # mine\nb:\n    c: 1\n', ['a'], ['x'], 'a: # mine\n    - x\nb:\n    c: 1\n'],
  ['a:\n  b:\n    - x\nc:  1\n', ['a', 'b'], [], 'c:  1\n'],
  ['a:\n  # mine\n  - x\n', ['a'], [], 'a:\n  # mine\n'],
  ['a: |\n  x\n\nb:  1', ['a'], 'y', 'a: y\n\nb:  1\n'],
  ['a: &s\n  x:  1\nb: *s\n', ['b', 'y'], 2, 'a: &s\n  x:  1\nb:\n  x: 1\n  y: 2\n'],
  ['a: &s\n  x:  1\nb: *s\n', ['a', 'x'], 2, 'a: &s\n  x:  2\nb: { x: 1 }\n'],
  ['a: &s 1\nb: *s\nc: &t 2\nd: *t\n', ['a'], 3, 'a: &s 3\nb: 1\nc: &t 2\nd: *t\n'],
  ['a: &s 1\nb: &t [*s]\nc: *t\n', ['a'], undefined, 'b: &t [1]\nc: *t\n'],
  ['{\n  "a": 1\n}\n', ['b'], 2, '{\n  "a": 1,\n  b: 2\n}\n'],
  ['a:  1\n', ['b'], 2, 'a:  1\nb: 2\n'],
])('in %j, setting %j to %j gives %j', (before, keys, value, after) => {
  expect(editYaml(before, keys, value)).toBe(after);
});
