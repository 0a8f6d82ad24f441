import type { Patch, Path } from './protocol';

type Node = Record<string | number, unknown>;

function isRecord(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The patches that turn one snapshot into the next. Text that only grew is sent as its new end. */
export function diff(before: unknown, after: unknown, path: Path = []): Patch[] {
  if (before === after) return [];
  if (Array.isArray(before) && Array.isArray(after)) return diffLists(before, after, path);

  if (isRecord(before) && isRecord(after)) {
    const gone = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
    return [
      ...gone.map((key): Patch => ({ op: 'delete', path: [...path, key] })),
      ...Object.keys(after).flatMap((key) =>
        diff(Object.hasOwn(before, key) ? before[key] : undefined, after[key], [...path, key]),
      ),
    ];
  }

  const hasGrown = typeof before === 'string' && typeof after === 'string' && after.startsWith(before);
  return [
    hasGrown ? { op: 'append', path, text: after.slice(before.length) } : { op: 'set', path, value: after },
  ];
}

function diffLists(before: unknown[], after: unknown[], path: Path): Patch[] {
  const shortest = Math.min(before.length, after.length);
  let tail = 0;
  while (tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const index = shortest - tail;
  const patches = after
    .slice(0, index)
    .flatMap((item, at) => (item === before[at] ? [] : diff(before[at], item, [...path, at])));
  if (before.length === after.length) return patches;

  const items = after.slice(index, after.length - tail);
  return [...patches, { op: 'splice', path, index, remove: before.length - shortest, items }];
}

/** A patch may come from another machine, and a path such as `__proto__` would lead it out of the view. */
function childOf(node: Node, step: string | number): Node {
  if (!Object.hasOwn(node, step)) throw new Error(`A patch names "${step}", which the view does not have`);
  return node[step] as Node;
}

export function applyPatch(root: object, patch: Patch): void {
  const key = patch.path.at(-1) ?? '';
  const parent = patch.path.slice(0, -1).reduce(childOf, root as Node);

  switch (patch.op) {
    case 'set':
      parent[key] = patch.value;
      return;
    case 'delete':
      delete parent[key];
      return;
    case 'append':
      parent[key] = (parent[key] as string) + patch.text;
      return;
    case 'splice':
      (parent[key] as unknown[]).splice(patch.index, patch.remove, ...patch.items);
  }
}
