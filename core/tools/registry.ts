import { z } from 'zod';
import { errorText } from '../errors/user-error';
import { isObject, parseJson } from '../model/json';
import type { Call, ToolSpec } from '../model/protocol';
import { toolNamed } from '../permissions/tool-names';
import { clip } from '../workspace/bounded-text';
import { parametersOf, plainName, validate } from './arguments';
import { ToolError, type Tool } from './tool';
import type { LoadedSet, ToolSet } from './tool-set';

/** Providers allow no longer name, and no longer list. */
const MAX_NAME = 64;
const MAX_LISTED = 128;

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

/** More names than this in an error bury the remedy. */
const MAX_NAMED = 80;

export class ToolRegistry {
  /** What each set gave when it was last loaded, or why it gave nothing. */
  private readonly loaded = new Map<ToolSet, LoadedSet | ToolError>();

  constructor(
    private readonly tools = new Map<string, Tool>(),
    readonly sets: ToolSet[] = [],
    private readonly allows: (tool: Tool) => boolean = () => true,
    private readonly isSetUp: (tool: Tool) => boolean = () => true,
  ) {}

  /** The same tools as they stand at any moment and those of `sets`, less what `allows` turns down. */
  forTurn(sets: ToolSet[], allows: (tool: Tool) => boolean, isSetUp: (tool: Tool) => boolean): ToolRegistry {
    return new ToolRegistry(this.tools, sets, allows, isSetUp);
  }

  /** The same tools and these, which win a clash of names. */
  plus(more: Tool[]): ToolRegistry {
    const tools = new Map([...this.tools, ...more.map((tool) => [tool.name, tool] as const)]);
    return new ToolRegistry(tools, this.sets, this.allows, this.isSetUp);
  }

  add(tool: Tool): void {
    if (this.tools.has(tool.name)) throw new Error(`Two tools are named ${tool.name}`);
    this.tools.set(tool.name, tool);
  }

  /** What every request lists. A pin is a tool's name, or the start of names and a `*`. */
  listed(pins: string[] = []): ToolSpec[] {
    const isPinned = ({ name }: Tool): boolean =>
      pins.some((pin) => (pin.endsWith('*') ? name.startsWith(pin.slice(0, -1)) : name === pin));
    const own = this.own().filter((tool) => tool.isListed || isPinned(tool));
    return [...own, USE_TOOL, ...this.ofSets().filter(isPinned)].slice(0, MAX_LISTED).map(specOf);
  }

  /** Of our own. The sets are named apart. */
  unlisted(): Tool[] {
    return this.own().filter((tool) => !tool.isListed && !tool.replaces);
  }

  /** A set that fails gives its error, which a call to one of its tools then gets. */
  async load(set: ToolSet, signal: AbortSignal): Promise<LoadedSet | ToolError> {
    const loaded = await set.load(signal).then(
      (whole) => ({ ...whole, tools: whole.tools.filter(this.allows) }),
      (error: unknown) => new ToolError(errorText(error)),
    );
    signal.throwIfAborted();
    this.loaded.set(set, loaded);
    return loaded;
  }

  async loadNamed(names: string[], signal: AbortSignal): Promise<void> {
    const wanted = this.sets.filter(({ prefix }) => names.some((name) => name.startsWith(prefix)));
    await Promise.all(wanted.map((set) => this.load(set, signal)));
  }

  /** Loads the sets that these calls need, which `resolve` cannot wait for. */
  async loadFor(calls: Pick<Call, 'name' | 'arguments'>[], signal: AbortSignal): Promise<void> {
    const names = calls.map(({ name, arguments: json }) => {
      const input = name === USE_TOOL.name ? parseJson(json) : undefined;
      return isObject(input) ? String(input.name) : name;
    });
    await this.loadNamed([...names, ...(await this.rememberedAs(names))], signal);
  }

  /** The full names of the tools that are remembered under these names less their set's prefix. */
  private async rememberedAs(names: string[]): Promise<string[]> {
    const bare = names.filter(
      (name) => !this.tools.has(name) && !this.sets.some(({ prefix }) => name.startsWith(prefix)),
    );
    const known = await Promise.all(
      (bare.length > 0 ? this.sets : []).map(async (set) => {
        const tools = (await set.remembered?.()) ?? [];
        return tools.map(({ name }) => name).filter((name) => bare.includes(name.slice(set.prefix.length)));
      }),
    );
    return known.flat();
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

  /** Our own tools that the model is told of. One that is not set up can still be called, and says what it lacks. */
  own(): Tool[] {
    return [...this.tools.values()].filter((tool) => this.allows(tool) && this.isSetUp(tool));
  }

  private ofSets(sets = this.sets): Tool[] {
    return sets.flatMap((set) => {
      const loaded = this.loaded.get(set);
      return loaded && 'tools' in loaded ? loaded.tools : [];
    });
  }

  /** Models leave a set's prefix out. Such a name means our own tool first, and then the first set's. */
  private get(name: string): Tool {
    const own = this.tools.get(name);
    if (own && this.allows(own)) return own;

    const outside = this.ofSets();
    const fullNames = own ? [] : [name, ...this.sets.map(({ prefix }) => prefix + name)];
    const [tool] = fullNames.flatMap((full) => outside.find((each) => each.name === full) ?? []);
    if (tool) return tool;

    // They also use the names that they know from other agents.
    const bare = name.replace(/^functions\./, '');
    const meant = [...this.tools.values()].find(
      (each) => plainName(each.name) === plainName(toolNamed(bare) ?? bare),
    );
    if (meant && this.allows(meant)) return meant;

    const set = this.sets.find(({ prefix }) => name.startsWith(prefix));
    const failure = set && this.loaded.get(set);
    if (failure instanceof ToolError) throw failure;

    const names = (set ? this.ofSets([set]) : this.own()).map((each) => each.name).slice(0, MAX_NAMED);
    const more = set ? [] : this.sets.map(({ prefix }) => `${prefix}*`);
    const offered = [...names, ...more].join(', ');
    const remedy = offered ? `The tools are: ${offered}.` : `No ${set?.prefix ?? ''}* tool is offered here.`;
    throw new ToolError(`There is no tool named "${clip(name, MAX_NAME)}". ${remedy}`);
  }
}

export function specOf(tool: Pick<Tool, 'name' | 'description' | 'schema' | 'parameters'>): ToolSpec {
  return { name: tool.name, description: tool.description, parameters: parametersOf(tool) };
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
