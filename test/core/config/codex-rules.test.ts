import { expect, test } from 'vitest';
import { readCalls } from '../../../core/config/other-agents/starlark';
import { amongFiles, CODEX } from '../../support/among-files';
import { writeFiles } from '../../support/scratch';

const RULES = `\uFEFF# Mine
MAKERS = ["touch", 'mkdir']
prefix_rule(
    pattern = [MAKERS, ["no", "never"]],  # with a ) in a comment
    decision = "forbidden",
    justification = """Use
something else""",
    match = ["touch no", ["mkdir", "never"]],
)
prefix_rule(["touch", "ask"], "prompt"); prefix_rule(pattern=["touch"])
prefix_rule(pattern=["touch", "a*" + " b"], decision="forbidden")
host_executable(name = "touch", paths = ["/usr/bin/touch"])
network_rule(host="example.test", protocol="https", decision="deny")
`.replaceAll('\n', '\r\n');

test("Codex's rules forbid, ask and allow, also in compound commands and behind wrappers", async () => {
  const { outcomes, questions, has, permissions, all } = await amongFiles({
    [`${CODEX}/rules/default.rules`]: RULES,
  });
  const forbidden = [
    'touch no',
    'true && mkdir never',
    'env A=1 /usr/bin/touch "no"',
    "bash -c 'touch never x'",
    'touch "a* b"',
  ];

  expect(await outcomes(...forbidden)).toEqual(forbidden.map(() => 'denied'));
  expect(questions()).toEqual([]);
  expect(await outcomes('touch nothing', 'touch "ax b"', 'touch ask')).toEqual(['ok', 'ok', 'denied']);
  expect(questions()).toEqual([expect.stringContaining('Bash(touch ask *)')]);
  expect(['no', 'never', 'ask', 'nothing'].filter(has)).toEqual(['nothing']);

  expect((await permissions()).deny).toContain('WebFetch(domain:example.test)');
  expect(await all('rules')).toMatchObject([{ status: 'ready' }]);
});

test("a project's rules restrict at once, also in a subfolder, and allow only once exactly they are trusted", async () => {
  const rules = (allowed: string) => `prefix_rule(["${allowed}"])\nprefix_rule(["rm"], "forbidden")`;
  const { permissions, trust, project, engine } = await amongFiles({
    '.codex/rules/a.rules': rules('make'),
    '.git/HEAD': '',
    'lib/a': '',
  });
  const untrusted = { allow: [], deny: ['Bash(rm *)'] };
  expect(await permissions()).toMatchObject(untrusted);
  expect((await engine.loadConfig(`${project}/lib`)).config.permissions).toMatchObject(untrusted);

  await trust();
  expect((await permissions()).allow).toEqual(['Bash(make *)']);
  writeFiles(project, { '.codex/rules/a.rules': rules('sh') });
  expect(await permissions()).toMatchObject(untrusted);
});

test('a rule that cannot be read makes every command ask, and the readable ones still forbid', async () => {
  const { outcomes, questions, lost, statuses, engine } = await amongFiles({
    [`${CODEX}/rules/a.rules`]:
      'prefix_rule(["ls"])\nprefix_rule(["touch"], "forbidden")\nfor c in ["ls"]:\n  prefix_rule([c], "forbidden")',
  });

  expect(await outcomes('touch a', 'ls')).toEqual(['denied', 'denied']);
  expect(questions()).toHaveLength(1);
  expect(await lost('rules')).toEqual({ 'a.rules:3': 'lost.unreadRule', 'a.rules:4': 'lost.unreadRule' });
  expect(await statuses('rules')).toEqual({ 'Codex a.rules': 'partial' });
  expect((await engine.loadConfig(null)).warnings).toMatchObject([
    { key: 'rules.unread', values: { line: 3 } },
  ]);
});

test('no damaged or oversized rule is dropped without a question in its place', async () => {
  const { permissions, project } = await amongFiles({});
  const choices = `[${Array.from({ length: 30 }, (_, index) => `"${index}"`).join()}]`;

  for (const text of [
    'prefix_rule(["rm"], "forbidden"',
    'prefix_rule(["rm], "forbidden")',
    'prefix_rule(["rm"], "forbiden")',
    'prefix_rule(["rm"], desicion="forbidden")',
    'prefix_rule([], "forbidden")',
    'prefix_rule([["rm", ["a"]]], "forbidden")',
    'forbid(["rm"])',
    `prefix_rule([${choices}, ${choices}, ${choices}], "forbidden")`,
    '#'.repeat(2_000_000),
  ]) {
    writeFiles(project, { [`${CODEX}/rules/a.rules`]: text });
    expect({ text: text.slice(0, 60), ...(await permissions()) }).toMatchObject({ allow: [], ask: ['Bash'] });
  }
});

test('a list that doubles on every line, or is nested without end, is given up', () => {
  expect(readCalls(`A = ["x"]\n${'A = A + A\n'.repeat(60)}`).unread).toContain(61);
  expect(readCalls(`A = ${'['.repeat(50_000)}`).unread).toEqual([1]);
});
