import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseWorkflow } from '../../../../core/features/workflows/workflow-file';
import { refusalOf, startEngine } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';

const PATH = '.cairn/workflows/notes.yaml';

const NOTES = `# Counts the words of each note.
version: 1
title: 笔记
nodes:
  find:
    type: search
    with: {pattern: '*.md'} # Only the top folder
  each:
    type: loop
    from: {items: find.files, result: count.stdout}
    nodes:
      count:
        type: program
        with:
          program: wc
          args: [-w, '{{file}}']
        from: {file: each.item}
`;

describe("a workflow's file", () => {
  test.each([
    ['as it is', NOTES],
    ['with CRLF and a BOM', `\uFEFF${NOTES.replaceAll('\n', '\r\n')}`],
    ['as UTF-16', Buffer.from(`\uFEFF${NOTES}`, 'utf16le')],
  ])('it opens %s, and a save changes only what was edited', async (_, saved) => {
    const { engine, project: folder } = await startEngine({ files: { [PATH]: saved } });
    const { workflow, basis } = await engine.call('workflow.read', { folder, name: 'Notes' });
    expect(workflow.title).toBe('笔记');

    workflow.nodes.each.nodes.count.at = [20, 40];
    await engine.call('workflow.save', { folder, name: 'notes', owner: 'project', workflow, basis });
    expect(readFileSync(join(folder, PATH), 'utf8').replaceAll('\r', '')).toBe(
      `${NOTES}        at: [20, 40]\n`,
    );
  });

  test.each(['nodes: {}', 'nodes:\n  each: {type: loop}'])(
    'a loop that is added to “%s” is saved in short lines',
    async (saved) => {
      const { engine, project: folder } = await startEngine({ files: { [PATH]: saved } });
      const { basis } = await engine.call('workflow.read', { folder, name: 'notes' });
      const workflow = parseWorkflow(NOTES, PATH);
      workflow.nodes.each.nodes.count.label = 'Count the words of one note, and say how many they are';
      await engine.call('workflow.save', { folder, name: 'notes', owner: 'project', workflow, basis });

      const text = readFileSync(join(folder, PATH), 'utf8');
      expect(parseWorkflow(text, PATH)).toEqual(workflow);
      expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
    },
  );

  test("a save replaces neither a namesake nor somebody else's change", async () => {
    const { engine, project: folder } = await startEngine({ files: { [PATH]: NOTES } });
    const { workflow, basis } = await engine.call('workflow.read', { folder, name: PATH });
    const save = (more) =>
      refusalOf(engine.call('workflow.save', { folder, owner: 'project', workflow, ...more }));
    writeFiles(folder, { [PATH]: `${NOTES}# Mine\n` });

    expect((await save({ name: 'NOTES' })).key).toBe('workflow.exists');
    expect((await save({ name: 'notes', basis })).key).toBe('workflow.changed');
    expect((await save({ name: '../notes' })).key).toBe('workflow.badName');
    expect(readFileSync(join(folder, PATH), 'utf8')).toContain('# Mine');
  });

  test.each([
    ['version: 2', 1, 'update Cairn'],
    ['nodes:\n  a:\n    type: lop', 3, 'a › type'],
    ['nodes:\n  a:\n    type: code\n    width: 3', 4, 'width'],
    ['nodes:\n  a: {type: lop}', 2, 'choose one of input, agent, tool, '],
    ['nodes:\n  a: {type: code, code: x}', 2, 'a › code: the keys here are type, label, tool, with, '],
    ['nodes:\n  - type: code', 1, 'nodes: this must be names with their values'],
    ['nodes:\n  a: {type: code, from: {x: 1}}', 2, 'a source looks like'],
    ['nodes:\n  a: {type: code, at: [1, 2, 3]}', 2, 'write two numbers'],
    ['nodes:\n  a:\n    type: program\n    with: {args: [{{file}}]}', 4, 'placeholder in quotes'],
    ['nodes:\n  a b: {type: code}', 2, 'a name is'],
    ['nodes:\n  a:\n    type: loop\n    nodes:\n      a: {type: code}', 5, 'another node has this name'],
    ['nodes: &n\n  a: {type: loop, nodes: *n}', 1, 'anchor'],
    [`nodes: ${'{a: {type: loop, nodes: '.repeat(6)}{}${'}}'.repeat(6)}`, 1, 'nest 4 deep'],
    [`nodes: {${Array.from({ length: 201 }, (_, n) => `n${n}: {type: code}`).join()}}`, 1, 'more than 200'],
  ])('a broken one names its line (%#)', (text, line, words) => {
    expect(() => parseWorkflow(text, 'w.yaml')).toThrow(new RegExp(`w\\.yaml\\D+${line}\\b.*${words}`));
  });
});

describe('the check', () => {
  const search = '{type: search, with: {pattern: a}';
  const loop = 'l: {type: loop, with: {times: 2}';

  test.each([
    [NOTES.slice(NOTES.indexOf('  find:')), []],
    ['  a: {type: search}', ['a.pattern missingInput']],
    ['  a: {type: search, with: {pattern: 5, colour: red}}', ['a.colour noField', 'a.pattern mismatch']],
    [`  a: ${search}}\n  b: {type: search, from: {pattern: a.files}}`, ['b.pattern mismatch']],
    [
      `  a: ${search}, from: {folder: z.text, size: a.files}}`,
      ['a.folder noSource', 'a.size noInput', 'a. cycle'],
    ],
    [
      `  a: ${search}, from: {when: b.files}}\n  b: ${search}, from: {when: a.files}}\n  c: ${search}, from: {when: a.files}}`,
      ['a. cycle', 'b. cycle'],
    ],
    [
      `  ${loop}, nodes: {a: ${search}}}}\n  b: {type: output, from: {value: a.files}}`,
      ['b.value outOfLoop'],
    ],
    [`  ${loop}}\n  b: {type: output, from: {value: l.item}}`, ['b.value outOfLoop']],
    [`  ${loop}, nodes: {a: ${search}, from: {when: l.results}}}}`, ['a.when cycle']],
    [
      `  ${loop}, nodes: {a: ${search}, from: {when: b.files}}}}\n  b: ${search}, from: {when: l.results}}`,
      ['l. cycle', 'b. cycle'],
    ],
    [
      "  a: {type: agent, with: {prompt: 'Do {{x}} {{prompt}}', outputs: {n: integer}}}",
      ['a.outputs badPorts', 'a.x missingInput', 'a.prompt nameTaken'],
    ],
    [
      '  a: {type: tool, tool: write_file, with: {content: ""}}\n  b: {type: tool, tool: nope}',
      ['a.file_path missingInput', 'b. noTool'],
    ],
  ])('it finds just what is wrong (%#)', async (nodes, expected) => {
    const { engine } = await startEngine();
    const { flaws } = await engine.call('workflow.check', {
      workflow: parseWorkflow(`nodes:\n${nodes}`, 'w.yaml'),
    });

    expect(flaws.map(({ node, port = '', message }) => `${node}.${port} ${message.key.slice(5)}`)).toEqual(
      expected,
    );
  });
});
