import { z } from 'zod';
import { describeIssues, errorText } from '../errors/user-error';
import { isObject, parseJson } from '../model/json';
import type { ToolSpec } from '../model/protocol';
import { clip } from '../workspace/bounded-text';
import { ToolError, type Tool } from './tool';

/** Providers allow no longer name. */
const MAX_NAME = 64;

/** Not a tool but a way to name one: it is unwrapped before the gate, the hooks or the UI see the call. */
const USE_TOOL = {
  name: 'use_tool',
  description: 'Call a tool that tool_search described.',
  schema: z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) }),
};

/** The real tool behind a call, and its arguments as yet unchecked. */
export interface Target {
  tool: Tool;
  input: unknown;
  isWrapped: boolean;
}

export class ToolRegistry {
  constructor(
    private readonly tools = new Map<string, Tool>(),
    private readonly allows: (tool: Tool) => boolean = () => true,
  ) {}

  /** The same tools as they stand at any moment, less those that `allows` turns down. */
  narrowed(allows: (tool: Tool) => boolean): ToolRegistry {
    return new ToolRegistry(this.tools, (tool) => this.allows(tool) && allows(tool));
  }

  add(tool: Tool): void {
    if (this.tools.has(tool.name)) throw new Error(`Two tools are named ${tool.name}`);
    this.tools.set(tool.name, tool);
  }

  /** What every request lists. */
  listed(): ToolSpec[] {
    return [...this.all().filter((tool) => tool.isListed), USE_TOOL].map(specOf);
  }

  unlisted(): Tool[] {
    return this.all().filter((tool) => !tool.isListed);
  }

  /** Finds the tool that a call means. Throws a `ToolError` that tells the model what was wrong. */
  resolve(name: string, json: string): Target {
    const input = parseArguments(json);
    if (name !== USE_TOOL.name) return { tool: this.get(name), input, isWrapped: false };

    const inner = validate(USE_TOOL, input);
    return { tool: this.get(inner.name), input: inner.arguments, isWrapped: true };
  }

  /** A call that cannot be resolved never runs, so it holds up no neighbour. */
  isParallel(name: string, json: string): boolean {
    try {
      return this.resolve(name, json).tool.isParallel ?? false;
    } catch {
      return true;
    }
  }

  private all(): Tool[] {
    return [...this.tools.values()].filter(this.allows);
  }

  private get(name: string): Tool {
    const tool = this.tools.get(name);
    if (tool && this.allows(tool)) return tool;

    const names = this.all().map((each) => each.name);
    throw new ToolError(
      `There is no tool named "${clip(name, MAX_NAME)}". The tools are: ${names.join(', ')}.`,
    );
  }
}

export function validate<Args>(
  { name, schema }: { name: string; schema: z.ZodType<Args> },
  input: unknown,
): Args {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;

  // Many models write null for an argument that they mean to leave out.
  const entries = typeof input === 'object' && input !== null ? Object.entries(input) : [];
  const given = entries.filter(([, value]) => value !== null);
  if (given.length < entries.length) return validate({ name, schema }, Object.fromEntries(given));

  // Others write a list or an object as JSON text. Only the schema can tell that from a real string.
  const decoded = decodeWhereExpected(input, parsed.error.issues);
  if (decoded) return validate({ name, schema }, decoded);

  throw new ToolError(`Invalid arguments for ${name}. ${describeIssues(parsed.error.issues)}`);
}

function decodeWhereExpected(input: unknown, issues: z.core.$ZodIssue[]): object | undefined {
  if (!isObject(input)) return undefined;

  for (const issue of issues) {
    const [key = ''] = issue.path.map(String);
    const wantsStructure =
      issue.code === 'invalid_type' && ['array', 'object', 'record'].includes(issue.expected);
    const text = wantsStructure && issue.path.length === 1 ? input[key] : undefined;
    const value = typeof text === 'string' ? parseJson(text) : undefined;
    if (typeof value === 'object' && value !== null) return { ...input, [key]: value };
  }
  return undefined;
}

export function specOf({
  name,
  description,
  schema,
}: Pick<Tool, 'name' | 'description' | 'schema'>): ToolSpec {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      delete jsonSchema.propertyNames;
    },
  });
  return { name, description, parameters };
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json.trim() || '{}');
  } catch (error) {
    throw new ToolError(
      `The arguments are not valid JSON (${errorText(error)}). Send the call again, whole.`,
    );
  }
}
