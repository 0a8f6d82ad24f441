import { z } from 'zod';
import { describeIssues } from '../errors/user-error';
import { isObject, parseJson, type JsonObject } from '../model/json';
import type { ToolSpec } from '../model/protocol';
import { clip } from '../workspace/bounded-text';
import { ToolError, type Tool } from './tool';

type Described<Args = unknown> = Pick<Tool<Args>, 'name' | 'schema' | 'parameters'>;

/** Other agents' names for our arguments. One counts only where the tool has ours and not that one. */
const SYNONYMS: Record<string, string> = {
  file_path: 'path file filename target_file absolute_path notebook_path',
  path: 'directory dir dir_path folder target_directory file_path',
  content: 'contents text file_text body',
  old_string: 'old_str old_text',
  new_string: 'new_str new_text',
  offset: 'start_line',
  column: 'character',
  pattern: 'query regex glob glob_pattern',
  glob: 'include include_pattern file_pattern',
  ignore_case: '-i case_insensitive',
  context: '-C context_lines',
  command: 'cmd',
  cwd: 'workdir working_directory directory dir_path',
  timeout: 'timeout_ms',
  description: 'explanation',
  run_in_background: 'background is_background',
  outside_sandbox: 'dangerouslyDisableSandbox',
  id: 'task_id bash_id shell_id',
  name: 'skill',
  input: 'patch patch_text command',
};

/** Other agents' arguments, with the value that asks for just what the tool does anyway. */
const HONOURED: Record<string, JsonObject> = { grep: { '-n': true, output_mode: 'content' } };

/** Other agents' arguments that are not worth a refusal, and what the result says in their place. */
const UNUSED: Record<string, JsonObject> = {
  grep: { '-n': 'Lines are always numbered.' },
  todo_set: { activeForm: 'The user sees content.' },
  todo_add: { activeForm: 'The user sees content.' },
  web_fetch: { prompt: 'This is the page itself, and no answer to it.' },
};

/** With one of these, a schema takes names that its `properties` do not list. */
const OPENINGS = ['additionalProperties', 'patternProperties', 'anyOf', 'oneOf', 'allOf', '$ref', 'if'];

const MAX_DEPTH = 20;
const MAX_NAME = 64;

const schemas = new WeakMap<object, JsonObject>();

/** `filePath`, `File-Path` and `file_path` are one name. */
export function plainName(name: string): string {
  return name.startsWith('-') ? name : name.toLowerCase().replace(/[_-]/g, '');
}

export function parametersOf({ schema, parameters }: Omit<Described, 'name'>): ToolSpec['parameters'] {
  const known = parameters ?? schemas.get(schema);
  if (known) return known;

  const { $schema: _dialect, ...made } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      delete jsonSchema.propertyNames;
    },
  });
  schemas.set(schema, made);
  return made;
}

export function validate<Args>(tool: Described<Args>, input: unknown): Args {
  return checkArguments(tool, input).args;
}

/** Repairs what has one plain meaning, and refuses the rest. `notes` names each argument that has no effect. */
export function checkArguments<Args>(
  tool: Described<Args>,
  input: unknown,
): { args: Args; repaired: unknown; notes: string[] } {
  const notes = new Set<string>();
  const attempt = (keepsNull: boolean): { repaired: unknown; parsed: z.ZodSafeParseResult<Args> } => {
    const repaired = repair(input, parametersOf(tool), { tool, keepsNull, notes }, []);
    return { repaired, parsed: tool.schema.safeParse(repaired) };
  };

  // Many models write null for an argument that they mean to leave out.
  const first = attempt(true);
  const { repaired, parsed } = first.parsed.success ? first : attempt(false);
  if (parsed.success) return { args: parsed.data, repaired, notes: [...notes] };

  const issues = describeIssues(parsed.error.issues);
  throw new ToolError(`Invalid arguments for ${tool.name}. ${issues}`);
}

interface Repair {
  tool: Described;
  keepsNull: boolean;
  notes: Set<string>;
}

function repair(given: unknown, schema: unknown, how: Repair, path: string[]): unknown {
  if (!isObject(schema) || path.length > MAX_DEPTH) return given;

  const value = converted(given, schema);
  if (Array.isArray(value))
    return value.map((item, index) => repair(item, schema.items, how, [...path, `[${index}]`]));
  return isObject(value) ? repairObject(value, schema, how, path) : value;
}

function repairObject(value: JsonObject, schema: JsonObject, how: Repair, path: string[]): JsonObject {
  const { tool, keepsNull, notes } = how;
  const properties = isObject(schema.properties) ? schema.properties : undefined;
  const names = Object.keys(properties ?? {});

  // Some servers list no arguments and take any.
  const isOpen =
    !properties ||
    OPENINGS.some((key) => schema[key]) ||
    (tool.parameters !== undefined && names.length === 0);
  const entries = new Map<string, unknown>();

  for (const [written, item] of Object.entries(value)) {
    const name = isOpen || names.includes(written) ? written : nameFor(written, names, !tool.parameters);
    if (item === null && (name === undefined || (!keepsNull && (path.length === 0 || names.includes(name)))))
      continue;
    if (name === undefined && HONOURED[tool.name]?.[written] === item) continue;

    const instead = UNUSED[tool.name]?.[written];
    if (name === undefined && typeof instead === 'string') {
      notes.add(`[${written} had no effect. ${instead}]`);
      continue;
    }

    const where = `$${path.join('')}.${clip(written, MAX_NAME)}`;
    if (name === undefined)
      throw new ToolError(
        `Invalid arguments for ${tool.name}, so it did not run. ${where} is unknown. It takes: ${names.join(', ') || 'nothing'}.`,
      );
    if (entries.has(name) || (name !== written && (value[name] ?? null) !== null))
      throw new ToolError(
        `Invalid arguments for ${tool.name}, so it did not run. ${where} and ${name} mean the same. Give only ${name}.`,
      );

    const inner =
      properties && Object.hasOwn(properties, name) ? properties[name] : schema.additionalProperties;
    entries.set(name, repair(item, inner, how, [...path, `.${name}`]));
  }
  return Object.fromEntries(entries);
}

function nameFor(written: string, names: string[], isOurs: boolean): string | undefined {
  const plain = plainName(written);
  const respelled = names.filter((name) => plainName(name) === plain);
  const synonyms = names.filter(
    (name) => isOurs && SYNONYMS[name]?.split(' ').map(plainName).includes(plain),
  );

  const [name, ...others] = respelled.length > 0 ? respelled : synonyms;
  return others.length === 0 ? name : undefined;
}

/** A value in the type that the schema wants, where it can mean nothing else. */
function converted(value: unknown, { type, enum: choices }: JsonObject): unknown {
  const wants = (...types: string[]): boolean => [type].flat().some((each) => types.includes(each as string));

  // A number is not made a text, since JSON has already turned 1.50 into 1.5.
  if (typeof value !== 'string') return value;

  if (Array.isArray(choices) && !choices.includes(value)) {
    const [choice, ...others] = choices.filter(
      (each) => typeof each === 'string' && plainName(each) === plainName(value),
    );
    if (choice !== undefined && others.length === 0) return choice;
  }
  if (wants('string')) return value;

  const parsed = parseJson(/^(true|false)$/i.test(value) ? value.toLowerCase() : value);
  if (typeof parsed === 'boolean') return wants('boolean') ? parsed : value;
  // A long id would come out as another.
  if (typeof parsed === 'number')
    return wants('number', 'integer') && Math.abs(parsed) <= Number.MAX_SAFE_INTEGER ? parsed : value;
  if (Array.isArray(parsed)) return wants('array') ? parsed : value;
  return isObject(parsed) && wants('object') ? parsed : value;
}
