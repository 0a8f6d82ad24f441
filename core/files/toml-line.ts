const HEADER = /^\s*\[(\[?)([^[\]]+)\]\]?\s*(?:#.*)?$/;
const ASSIGNMENT = /^([^=#]+)=/;
const KEY = /"([^"]*)"|'([^']*)'|[\w-]+/g;

/** The line that sets a value, or else the nearest thing around it. The parser keeps no positions. */
export function tomlLineOf(lines: string[], keys: readonly (string | number)[]): number {
  /** The index of the latest table in each array of tables, by the array's path. */
  const latest = new Map<string, number>();
  let table: (string | number)[] = [];
  let best = { line: 1, depth: 0 };

  for (const [index, line] of lines.entries()) {
    const [, isArray, header] = HEADER.exec(line) ?? [];
    if (header) {
      // What lies deeper than the keys decides nothing.
      const names = keysIn(header).slice(0, keys.length + 1);
      table = pathOf(names, Boolean(isArray), latest);
    }

    const path = header ? table : [...table, ...keysIn(ASSIGNMENT.exec(line)?.[1] ?? '')];
    const differs = keys.findIndex((key, position) => key !== path[position]);
    const depth = differs === -1 ? keys.length : differs;
    if (depth > best.depth) best = { line: index + 1, depth };
  }
  return best.line;
}

function pathOf(names: string[], isArray: boolean, latest: Map<string, number>): (string | number)[] {
  const path: (string | number)[] = [];

  for (const [position, name] of names.entries()) {
    path.push(name);
    const id = JSON.stringify(path);
    if (isArray && position === names.length - 1) latest.set(id, (latest.get(id) ?? -1) + 1);

    const index = latest.get(id);
    if (index !== undefined) path.push(index);
  }
  return path;
}

function keysIn(dotted: string): string[] {
  return [...dotted.matchAll(KEY)].map(([bare, double, single]) => double ?? single ?? bare);
}
