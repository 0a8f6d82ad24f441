import { profileOf } from '../model/profiles';
import type { ToolSpec } from '../model/protocol';
import { specOf, type ToolRegistry } from '../tools/registry';

/** The tools that a model's requests list: the usual ones, but for those that its family knows in another form. */
export function listedFor(model: string, tools: ToolRegistry, pins: string[]): ToolSpec[] {
  const wanted = tools.own().filter(({ name }) => profileOf(model).tools.includes(name));
  const specs = tools.listed(pins).map((spec) => {
    const replacement = wanted.find(({ replaces }) => replaces === spec.name);
    return replacement && !pins.includes(spec.name) ? specOf(replacement) : spec;
  });
  return [...new Map(specs.map((spec) => [spec.name, spec])).values()];
}

/** A session's list never changes, so a model that takes over is told of its own tool in a note. */
export function handoverNotes(
  model: string,
  tools: ToolRegistry,
  logged: ToolSpec[],
): Record<string, string> {
  const isLogged = (name?: string): boolean => logged.some((spec) => spec.name === name);

  const notes = tools.own().flatMap((tool) => {
    if (!tool.replaces) return [];

    const isWanted = profileOf(model).tools.includes(tool.name);
    const [own, other] = isWanted ? [tool.name, tool.replaces] : [tool.replaces, tool.name];
    if (isLogged(own) || !isLogged(other)) return [];

    const spec = listedFor(model, tools, []).find(({ name }) => name === own);
    return spec
      ? [[`tool:${own}`, `Besides ${other}, you can call this with use_tool: ${JSON.stringify(spec)}`]]
      : [];
  });
  return Object.fromEntries(notes) as Record<string, string>;
}
