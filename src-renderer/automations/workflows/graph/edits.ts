import { splitSource, wireId, wiresInto, withBodies, type Graph, type GraphNode, type Wire } from './graph';

export function changeNode(graph: Graph, id: string, changes: Partial<GraphNode>): Graph {
  return graph.map((node) => (node.id === id ? { ...node, ...changes } : node));
}

/** `undefined` takes the value out of the file. */
export function setValue(graph: Graph, id: string, name: string, value: unknown): Graph {
  return graph.map((node) => {
    if (node.id !== id) return node;
    const entries = Object.entries({ ...node.with, [name]: value }).filter(([, each]) => each !== undefined);
    return { ...node, with: entries.length > 0 ? Object.fromEntries(entries) : undefined };
  });
}

/** An input keeps the sources that it had, since that is how two branches join. */
export function connect(graph: Graph, wire: Wire): Graph {
  return graph.map((node) => (node.id === wire.target ? withWires(node, [...wiresInto(node), wire]) : node));
}

export function disconnect(graph: Graph, wireIds: string[]): Graph {
  return mapWires(graph, (wire) => (wireIds.includes(wireId(wire)) ? undefined : wire));
}

/** Of several sources the first counts, so one that is only exchanged keeps its place. */
export function reconnect(graph: Graph, id: string, wire: Wire): Graph {
  const exchanged = mapWires(graph, (old) => {
    if (wireId(old) !== id) return old;
    return old.target === wire.target && old.port === wire.port ? wire : undefined;
  });
  return connect(exchanged, wire);
}

/** A loop takes its body with it, and every node its edges. */
export function removeNodes(graph: Graph, ids: string[]): Graph {
  const gone = new Set(withBodies(graph, ids).map(({ id }) => id));
  const left = graph.filter(({ id }) => !gone.has(id));
  return mapWires(left, (wire) => (gone.has(splitSource(wire.source)[0]) ? undefined : wire));
}

export function renameNodes(graph: Graph, names: Map<string, string>): Graph {
  const renamed = (id: string): string => names.get(id) ?? id;
  const rewired = mapWires(graph, (wire) => {
    const [node, port] = splitSource(wire.source);
    return { ...wire, source: `${renamed(node)}.${port}` };
  });
  return rewired.map((node) => ({ ...node, id: renamed(node.id), loop: node.loop && renamed(node.loop) }));
}

/** Moves the edges of a port that the user has declared to its new name, or with none removes them. */
export function movePort(
  graph: Graph,
  id: string,
  side: 'input' | 'output',
  old: string,
  name?: string,
): Graph {
  return mapWires(graph, (wire) => {
    const isAffected =
      side === 'input' ? wire.target === id && wire.port === old : wire.source === `${id}.${old}`;
    if (!isAffected) return wire;
    if (name === undefined) return undefined;
    return side === 'input' ? { ...wire, port: name } : { ...wire, source: `${id}.${name}` };
  });
}

/** A node whose edges stay as they are is left as it was written. */
export function mapWires(graph: Graph, change: (wire: Wire) => Wire | undefined): Graph {
  return graph.map((node) => {
    const before = wiresInto(node);
    const after = before.flatMap((wire) => change(wire) ?? []);
    return after.map(wireId).join() === before.map(wireId).join() ? node : withWires(node, after);
  });
}

function withWires(node: GraphNode, wires: Wire[]): GraphNode {
  const entries = [...new Set(wires.map(({ port }) => port))].map((port) => {
    const sources = [...new Set(wires.filter((wire) => wire.port === port).map(({ source }) => source))];
    return [port, sources.length === 1 ? String(sources[0]) : sources] as const;
  });
  return { ...node, from: entries.length > 0 ? Object.fromEntries(entries) : undefined };
}
