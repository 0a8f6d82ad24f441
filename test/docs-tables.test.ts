import { readdirSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { settingsAt } from '../core/agent/workspace-settings';
import { commandsOf } from '../core/agent/slash-registry';
import { configSchema, modelChoiceSchema } from '../core/config/schema';
import { specOf, ToolRegistry } from '../core/tools/registry';
import { runProgram } from '../src-main/cli/program';
import { openApiOf } from '../src-main/server/api/openapi';
import { startEngine } from './support/engine';
import { codeIn, columnOf, MANUAL, READMES, rowsIn, sectionOf } from './support/manual';

// The desktop's tools need Electron, so test/src-main/desktop/tools.test.ts checks their tables.
async function registeredTools() {
  const { engine } = await startEngine();
  const tools = engine.features.flatMap((feature) => feature.tools ?? []);
  const registry = new ToolRegistry(new Map(tools.map((tool) => [tool.name, tool])));
  return { listed: registry.listed(), unlisted: registry.unlisted().map(specOf) };
}

const namesOf = (things: { name: string }[]) => things.map(({ name }) => name).sort();

test('the tables of tools name exactly the listed and the unlisted tools', async () => {
  const { listed, unlisted } = await registeredTools();

  expect(columnOf('docs/tools.md', 'Listed in every request', 'Tool')).toEqual(namesOf(listed));
  expect(columnOf('docs/tools.md', 'Found by search', 'Tool')).toEqual(namesOf(unlisted));
});

test("the table of a workflow's tools names exactly those that only nodes have", async () => {
  const { listed, unlisted } = await registeredTools();
  const folder = 'core/features/workflows/nodes';

  // These are made inside a run, so their names are read from the source.
  const defined = readdirSync(folder).flatMap(
    (file) => readFileSync(`${folder}/${file}`, 'utf8').match(/(?<=defineTool\(\{\s+name: ')\w+/g) ?? [],
  );
  const own = defined.filter((name) => !namesOf([...listed, ...unlisted]).includes(name));
  expect(columnOf('docs/tools.md', 'Only in a workflow', 'Tool')).toEqual(own.sort());
});

test("wherever a table gives a tool's arguments, they are those of its schema", async () => {
  const { listed, unlisted } = await registeredTools();
  const rows = MANUAL.flatMap((page) => rowsIn(readFileSync(page, 'utf8')));
  const [documented, actual] = [[], []];

  for (const { name, parameters } of [...listed, ...unlisted]) {
    const { properties = {}, required = [] } = parameters as { properties?: object; required?: string[] };
    const args = Object.keys(properties).map((arg) => (required.includes(arg) ? arg : `${arg}?`));

    for (const row of rows.filter((each) => each.Tool === `\`${name}\`` && each.Arguments?.includes('`'))) {
      const given = codeIn(row.Arguments.replaceAll(/\(.*?\)/g, '')).map((arg) => arg.split(':')[0]);
      documented.push([name, ...given.sort()].join(' '));
      actual.push([name, ...args.sort()].join(' '));
    }
  }
  expect(documented.length).toBeGreaterThan(25);
  expect(documented).toEqual(actual);
});

/** The flags of each command that can be run, by its words. */
async function commandLines() {
  const parsing = vi.spyOn(Command.prototype, 'parseAsync').mockResolvedValue(undefined);
  await runProgram(['doctor']);
  const program = parsing.mock.contexts[0] as Command;
  parsing.mockRestore();

  const flags: Record<string, string[]> = {};
  const visit = (command: Command, words: string) => {
    if (command === program || command.commands.length === 0)
      flags[words] = command.options.flatMap((option): string[] => option.flags.match(/--?[\w-]+/g)).sort();
    for (const child of command.commands) visit(child, `${words} ${child.name()}`);
  };
  visit(program, 'cairn');
  return flags;
}

test('the table of the command line has exactly its commands, each with exactly its flags', async () => {
  const documented = rowsIn(sectionOf('docs/cli.md', 'Command line')).flatMap((row) =>
    codeIn(row.Command).map((usage) => [usage.replace(/ \[?[A-Z].*/, ''), codeIn(row.Flags).sort()]),
  );
  expect(Object.fromEntries(documented)).toEqual(await commandLines());
});

test('every example of the command line uses flags that its command has', async () => {
  const flags = await commandLines();
  const examples = [...READMES, ...MANUAL].flatMap(
    (page) => readFileSync(page, 'utf8').match(/\bcairn [a-z][^`|#\n]* --[^`|#\n]*/g) ?? [],
  );

  const wrong = examples.filter((example) => {
    const command = Object.keys(flags).findLast((words) => example.startsWith(`${words} `));
    return example.match(/(?<= )--[\w-]+/g)?.some((flag) => !flags[command].includes(flag));
  });
  expect(examples.length).toBeGreaterThan(20);
  expect(wrong).toEqual([]);
});

test('the table of slash commands has exactly the built-in ones', async () => {
  const { engine } = await startEngine();
  const commands = await commandsOf(engine.features, await settingsAt(engine, null));
  const documented = columnOf('docs/commands.md', 'Built in', 'Command').map((usage) => usage.split(' ')[0]);

  expect(documented.sort()).toEqual(namesOf(commands).map((name) => `/${name}`));
});

/** The paths of a schema's values. A choice of model counts as one value, since a bare name can stand for it. */
function keysOf(schema: z.core.$ZodType, path: string[] = []): string[] {
  const { def } = schema._zod;
  if ('innerType' in def) return keysOf(def.innerType as z.ZodType, path);
  if (schema instanceof z.ZodPipe) return keysOf(schema.out, path);
  if (schema instanceof z.ZodRecord && schema.valueType instanceof z.ZodObject)
    return keysOf(schema.valueType, [...path, 'NAME']);
  if (!(schema instanceof z.ZodObject) || schema === modelChoiceSchema) return [path.join('.')];

  return Object.entries<z.ZodType>(schema.shape).flatMap(([key, value]) => keysOf(value, [...path, key]));
}

test('the table of config keys has exactly those of the schema', () => {
  const documented = rowsIn(sectionOf('docs/configuration.md', 'Keys of the file')).flatMap((row) => {
    const keys = codeIn(row.Key);
    return keys.map((key) => (key.startsWith('.') ? keys[0].replace(/\.\w+$/, key) : key));
  });
  expect(documented.sort()).toEqual(keysOf(configSchema).sort());
});

test('the sample of a version 1 config has every section of the schema', () => {
  const sample = parse(readFileSync('test/fixtures/v1/config.yaml', 'utf8'));
  expect(Object.keys(sample).sort()).toEqual(Object.keys(configSchema.shape).sort());
});

test('the table of routes has exactly those of the OpenAPI document, and the document itself', async () => {
  const { engine } = await startEngine();
  const { paths } = openApiOf(await engine.surface()) as { paths: Record<string, object> };
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api', '')}`),
  );

  expect(columnOf('docs/api.md', 'Routes', 'Routes')).toEqual([...routes, 'GET /openapi.json'].sort());
});
