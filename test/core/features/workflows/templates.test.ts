import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { output, sh, startFlow, tool } from '../../../support/workflows';

const each = (items: unknown[], node: object, port = 'text') => ({
  each: { type: 'loop', with: { items }, from: { result: `node.${port}` }, nodes: { node } },
  all: output('each.results'),
});

describe('templates', () => {
  it("fill a tool's arguments, with the parts of a path", async () => {
    const content = '{{index}} {{item.folder}} {{item.name}} {{item.ext}} {{{{item}}}}';
    const write = tool('write_file', { file_path: 'out/{{item.stem}}.txt', content });
    const { run, project } = await startFlow(each(['notes/a.md', '{{{{index}}}}.b.md'], write));
    await run();

    const texts = ['a.txt', '{{index}}.b.txt'].map((name) =>
      readFileSync(join(project, 'out', name), 'utf8'),
    );
    expect(texts).toEqual(['0 notes a.md md {{item}}', '1 . {{index}}.b.md md {{item}}']);
  });

  it('fill a search, in which a value matches only itself', async () => {
    const search = { type: 'search', with: { folder: '{{item.in}}', pattern: '{{item.like}}.*' } };
    const files = { 'a/[1].md': '', 'a/1.md': '' };
    const { run } = await startFlow(each([{ in: 'a', like: '[1]' }], search, 'files'), { files });
    expect((await run()).values).toEqual({ all: [['a/[1].md']] });
  });

  const SCRIPT = `printf '<%s>' {{item}} "a{{item}}" 'b{{item}}'`;

  it.each([
    ['bash', tool('bash', { command: SCRIPT }), 'text'],
    ['sh -c', sh(SCRIPT), 'stdout'],
  ])('keep a value data in %s', async (_, node, port) => {
    const value = `it's "so" $(touch made); \`touch made\` * \\`;
    const { run, project } = await startFlow(each([value], node, port));
    expect((await run()).values).toEqual({ all: [`<${value}><a${value}><b${value}>`] });
    expect(readdirSync(project)).not.toContain('made');
  });

  it("pass a value as an argument after another language's script", async () => {
    const { run } = await startFlow(
      each(['a "b"; c'], tool('bash', { command: `LC_ALL=C perl -e 'print $ARGV[0]' {{item}}` }), 'text'),
    );
    expect((await run()).values).toEqual({ all: ['a "b"; c'] });
  });

  it.each([
    [tool('bash', { command: 'cat <<END\n{{item}}\nEND' }), '$(touch made)', 'cannot be put safely'],
    [tool('bash', { command: 'eval echo {{item}}' }), '$(touch made)', 'cannot be put safely'],
    [tool('bash', { command: `sh -c 'echo {{item}}'` }), '$(touch made)', 'cannot be put safely'],
    [tool('bash', { command: `perl -we 'print "{{item}}"'` }), '";`touch made`;"', 'cannot be put safely'],
    [
      { type: 'program', with: { program: 'perl', args: ['-e', 'print "{{item}}"'] } },
      '";`touch made`;"',
      'cannot be put safely',
    ],
    [tool('bash', { command: 'ls {{item.name}}' }), './-l', 'taken for an option'],
    [tool('write_file', { file_path: 'out/{{item}}.txt', content: '' }), '../made', 'out of its folder'],
    [tool('write_file', { file_path: '{{item.stem}}/made', content: '' }), '...md', 'out of its folder'],
    [tool('read_file', { file_path: '{{item.ext}}/{{item.name}}' }), 'README', 'is empty'],
    [tool('bash', { command: 'echo "{{item}}"/made' }), '', 'is empty'],
    [tool('write_file', { file_path: '{{item.title}}', content: '' }), 'a.md', 'has no part'],
  ])('fail a node rather than misread a value: %#', async (node, value, why) => {
    const { run, project } = await startFlow(
      each([value], node, node.type === 'program' ? 'stdout' : 'text'),
    );
    expect((await run()).why).toContain(why);
    expect(readdirSync(project)).toEqual(['.cairn']);
  });
});

it("a node's count leaves out the rounds in which it was skipped", async () => {
  const nodes = {
    test: { type: 'condition', from: { value: 'each.item' } },
    node: { type: 'condition', from: { value: 'test.yes' } },
  };
  const { run } = await startFlow({ each: { type: 'loop', with: { items: [true, false, false] }, nodes } });
  expect((await run()).nodes).toMatchObject({ test: { done: 3 }, node: { done: 1 } });
});
