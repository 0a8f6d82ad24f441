import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { parseWorkflow } from '../../core/features/workflows/workflow-file';
import { whenOf } from '../../core/features/schedules/timing';
import { formatMemory, parseMemory } from '../../core/features/memory/memory-file';
import { UserError } from '../../core/errors/user-error';
import { fillIn } from '../../core/features/skills/template';
import { parseLooseJson } from '../../core/files/data-file';
import { listField, readFrontMatter } from '../../core/files/front-matter';
import { tomlLineOf } from '../../core/files/toml-line';
import { ReplyBuilder } from '../../core/model/reply-builder';
import { literally, ruleCovers } from '../../core/permissions/rules';
import { readLog } from '../../core/session/log-file';
import { decodeLine, encodeEvent, HEADER } from '../../core/session/log-format';
import { foldState } from '../../core/session/fold-state';
import { initialState } from '../../core/session/session-state';
import { PlainLines } from '../../core/tools/shell/plain-lines';
import { cut, cuts, FUZZ, soupOf } from '../support/fuzz';
import { makeScratch } from '../support/scratch';

const check = (property: fc.IAsyncProperty<any> | fc.IProperty<any>) => fc.assert(property, FUZZ);
const covers = (rule: string, purpose: 'permit' | 'restrict', kind: string, target: string) =>
  ruleCovers(rule, purpose, {
    tool: 'tool',
    workspace: '/project',
    userHome: '/me',
    touch: { kind, target } as never,
  });
const YAML = [
  '---\n',
  ': ',
  '- ',
  '"',
  "'",
  '[',
  ']',
  '{',
  '}',
  ',',
  '#',
  '|',
  '>',
  '&a ',
  '*a',
  '!',
  '\r\n',
  '\t',
  '  ',
];

function build(events: object[]) {
  const builder = new ReplyBuilder(1);
  for (const event of events) builder.add(event as never);
  return builder.finish().blocks;
}

describe('the log', () => {
  const text = soupOf('{"seq":', '"', '\\', '\0', '\u2028', '\r', '\uD83D', '}', '长');
  const lineOf = (note: string, seq: number) =>
    encodeEvent({ type: 'context.note', turn: 1, topic: 'a', text: note }, seq, 0);

  test('gives back every event, whatever lies between the lines and wherever a read stops', async () => {
    const { root, remove } = makeScratch();
    onTestFinished(remove);
    const path = join(root, 'log.jsonl');

    await check(
      fc.asyncProperty(fc.array(fc.tuple(text, text)), fc.nat(), async (lines, stop) => {
        const bytes = Buffer.from(
          HEADER + lines.map(([note, junk], seq) => `${junk}\n${lineOf(note, seq)}`).join(''),
        );
        writeFileSync(path, bytes);

        const found = [];
        let from = 0;
        for (const to of [stop % bytes.length, bytes.length]) {
          for await (const { records, end } of readLog(path, from, to)) {
            found.push(...records.flatMap((record: any) => record.event?.text ?? []));
            from = end;
          }
        }
        expect(found).toEqual(lines.map(([note]) => note));
      }),
    );
  });

  test('keeps a whole record that is glued to a torn one', () =>
    check(
      fc.property(text, text, fc.nat(), (torn, whole, length) => {
        const first = lineOf(torn, 1);
        const line = `${first.slice(0, length % first.length)}\0\0${lineOf(whole, 2).trimEnd()}`;
        expect(decodeLine(line, 0).at(-1)).toMatchObject({ event: { seq: 2, text: whole } });
      }),
    ));

  test('is folded with any of its lines lost, repeated or out of order', () => {
    const records = readFileSync('test/fixtures/v1/log.jsonl', 'utf8')
      .split('\n')
      .flatMap((line) => decodeLine(line, 0));
    const events = records.flatMap((record) => (record.kind === 'event' ? [record.event] : []));

    return check(
      fc.property(fc.array(fc.constantFrom(...events), { maxLength: 40, size: 'max' }), (some) => {
        const state = initialState();
        for (const event of structuredClone(some)) foldState(state, event);
        expect(JSON.parse(JSON.stringify(state))).toEqual(state);
      }),
    );
  });
});

describe('the stream accumulator', () => {
  test('builds the same text wherever it is cut', () =>
    check(
      fc.property(soupOf('<think>', '</think>', '<', '<thi', '```'), cuts, (text, lengths) => {
        const built = (pieces: string[]) => build(pieces.map((piece) => ({ type: 'text', text: piece })));
        expect(built(cut(text, lengths))).toEqual(built([text]));
      }),
    ));

  test('keeps calls apart wherever they are cut, with or without ids and indexes', () => {
    const value = fc.oneof(soupOf('{', '}', '"', '\\'), fc.jsonValue({ maxDepth: 2 }));
    const calls = fc.array(fc.dictionary(fc.string(), value, { maxKeys: 3 }), { minLength: 1, maxLength: 4 });
    const indexing = fc.constantFrom('counted', 'zero', 'none');

    return check(
      fc.property(calls, cuts, indexing, fc.boolean(), (all, lengths, how, hasIds) => {
        const texts = all.map((args) => JSON.stringify(args));
        const events = texts.flatMap((json, place) =>
          cut(json, lengths).map((piece, number) => ({
            type: 'call',
            index: { counted: place, zero: 0 }[how],
            arguments: piece,
            ...(number === 0 && { name: 'tool', id: hasIds ? `id${place}` : undefined }),
          })),
        );
        expect(build(events)).toMatchObject(texts.map((json) => ({ name: 'tool', arguments: json })));
      }),
    );
  });
});

describe('a rule', () => {
  const pattern = soupOf(
    '*',
    '**',
    '/',
    '\\',
    '?',
    '[',
    ']',
    '{',
    '}',
    ',',
    '(',
    ')',
    '!',
    '+',
    '|',
    '"',
    "'",
    ':*',
    '~/',
    '.',
    '-',
  );

  test('restricts at least what it would permit, and never throws', () => {
    const kinds = fc.constantFrom(
      ['Read', 'read'],
      ['Bash', 'command'],
      ['WebFetch', 'host'],
      ['tool', 'action'],
    );

    return check(
      fc.property(kinds, pattern, pattern, ([name, kind], written, other) => {
        for (const text of [other, written, written.replaceAll('*', 'a')]) {
          const judged = [kind, kind === 'read' ? join('/project', text) : text] as const;
          const rule = `${name}(${written})`;
          const [permits, restricts] = [
            covers(rule, 'permit', ...judged),
            covers(rule, 'restrict', ...judged),
          ];
          expect({ permits, restricts }).not.toEqual({ permits: true, restricts: false });
        }
      }),
    );
  });

  test('matches its stars as a regular expression would', () => {
    const word = fc.string({ unit: fc.constantFrom('a', 'b', '*', '\\'), maxLength: 3 });

    return check(
      fc.property(fc.array(word, { minLength: 2, maxLength: 4 }), fc.array(word), (parts, words) => {
        const expression = new RegExp(`^${parts.map(literally).join('.*')}$`);
        const rule = `tool(${parts.map(literally).join('*')})`;
        expect(covers(rule, 'permit', 'action', words.join(''))).toBe(expression.test(words.join('')));
      }),
    );
  });

  test('that restricts holds with no-break spaces, and with accents composed either way', () => {
    expect(covers('Bash(git\u00A0push\u00A0*)', 'restrict', 'command', 'git push origin')).toBe(true);
    expect(covers('Read(cafe\u0301/**)', 'restrict', 'read', '/project/café/a')).toBe(true);
    expect(covers('Read(café/**)', 'restrict', 'read', '/project/cafe\u0301/a')).toBe(true);
  });
});

describe('front matter', () => {
  test('gives back the fields that a YAML library wrote, with any line ends', () => {
    const text = soupOf(...YAML.filter((token) => token !== '\r\n')).filter(
      (each) => !/[\r\u2028\u2029]/.test(each),
    );
    const value = fc.oneof(
      text.map((each) => each.trim()),
      fc.boolean(),
      fc.integer(),
      fc.array(fc.string()),
    );
    const fields = fc.dictionary(fc.constantFrom('name', 'description', 'allowed-tools'), value, {
      minKeys: 1,
    });

    return check(
      fc.asyncProperty(fields, fc.constantFrom('\n', '\r\n'), async (written, end) => {
        fc.pre(!Array.isArray(written.description));
        const file = `---\n${stringify(written)}---\nBody\n---\n`.replaceAll('\n', end);
        expect(await readFrontMatter(file)).toEqual({ fields: written, body: 'Body\n---' });
      }),
    );
  });

  test('never fails, and never loses the body', () =>
    check(
      fc.asyncProperty(soupOf(...YAML, 'name:', '\ndescription: ', '__proto__:'), async (head) => {
        const { fields, body } = await readFrontMatter(`---\n${head}\n---\nBody`);
        expect(body).toMatch(/Body$/);
        for (const value of Object.values(fields)) expect(listField(value)).not.toContain('');
      }),
    ));

  test('of a memory reads the same once it has been saved', () =>
    check(
      fc.property(soupOf(...YAML, '\ntype: user', '\ndescription: '), (head) => {
        const saved = parseMemory(formatMemory(parseMemory(`---\n${head}\n---\nBody`)));
        expect(parseMemory(formatMemory(saved))).toEqual(saved);
      }),
    ));
});

test("a command's output is the same wherever it is cut", () =>
  check(
    fc.property(soupOf('\x1b', '[', '31m', 'G', ']', '\x07', '\r', '\r\n'), cuts, (text, lengths) => {
      const plain = (pieces: string[], lines = new PlainLines((each) => each)) =>
        pieces.map((piece) => lines.add(piece)).join('') + lines.end();
      expect(plain(cut(text, lengths))).toBe(plain([text]));
    }),
  ));

test.each<[string, string[], (text: string) => unknown]>([
  [
    'JSON',
    ['{', '}', '[', ']', '"a"', ':', ',', '//', '/*', '*/', '1', '"'],
    (text) => parseLooseJson(text, 'a'),
  ],
  [
    'a workflow',
    [...YAML, 'nodes:', '\n  a:', '\n    type: ', 'loop', 'input', '\n    from: ', '\n    with: '],
    (text) => parseWorkflow(text, 'a'),
  ],
  [
    'a cron line',
    ['* ', '*/', '5', '0 ', '-', ',', 'L', '#', '31 ', '@daily'],
    (cron) => whenOf({ cron }, 0),
  ],
  ['a time', ['1971-', '02-', '30', '01', 'T', '24:', '00', ':', 'Z', '+99'], (at) => whenOf({ at }, 0)],
])('%s is read, or refused with a message for the user', (_, tokens, read) =>
  check(
    fc.asyncProperty(soupOf(...tokens), async (text) => {
      const outcome = await (async () => read(text))().catch((error) =>
        error instanceof UserError ? 'refused' : error,
      );
      expect(outcome).not.toBeInstanceOf(Error);
    }),
  ),
);

// At these sizes, work that grows faster than its input takes many minutes, and the test runs out of time.
describe('hostile input is read in one pass', () => {
  const repeated = (length: number, make: (index: number) => object) =>
    Array.from({ length }, (_, index) => make(index));

  test('by the stream accumulator', () => {
    expect(build(repeated(100_000, () => ({ type: 'text', text: ' '.repeat(50) })))).toHaveLength(1);
    expect(build(repeated(100_000, () => ({ type: 'call', name: 'a', arguments: '{"a":{}' })))).toHaveLength(
      1,
    );
    expect(build(repeated(100_000, (id) => ({ type: 'call', name: 'a', id: `${id}` })))).toHaveLength(
      100_000,
    );
  });

  test('by a rule for paths, which fails closed', () => {
    const judged = ['read', `/project/${'a'.repeat(200)}`] as const;
    expect(covers(`Read(${'*a'.repeat(9)}*b)`, 'permit', ...judged)).toBe(false);
    expect(covers(`Read(${'*a'.repeat(9)}*b)`, 'restrict', ...judged)).toBe(true);
    expect(covers('Read(**/{*.a,*.b,*.c,*.d,*.e,a*})', 'permit', ...judged)).toBe(true);
  });

  test('by a template, and by the finder of lines in TOML', () => {
    const file = { body: `!\`"${'$1 '.repeat(100_000)}"\``, firstArgument: 1, origin: {} };
    expect(fillIn(file as never, 'a').parts[1]).toEqual({ command: `"${'"a" '.repeat(100_000)}"` });
    expect(tomlLineOf(['', `[${'a.'.repeat(100_000)}a]`], ['a'])).toBe(2);
  });
});
