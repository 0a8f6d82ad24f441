import { UserError } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import { clip } from '../../workspace/bounded-text';
import type { PortType, Workflow } from './format';
import { typeDeclaredBy } from './ports';
import { asText, misfit, type Values } from './values';

const MAX_QUOTED = 100;

const EXAMPLES: Record<PortType, string> = {
  text: '"some words"',
  number: '2.5',
  boolean: 'true',
  list: '["a", "b"]',
  object: '{"a": 1}',
  any: '1',
};

export function inputNames({ nodes }: Workflow): string[] {
  return Object.keys(nodes).filter((name) => nodes[name]?.type === 'input');
}

/** The value of each input node. Text is converted to the node's kind, and whatever is missing or wrong is refused. */
export function inputValues(workflow: Workflow, given: Values): Values {
  const names = inputNames(workflow);
  const stranger = Object.keys(given).find((name) => !names.includes(name));
  if (stranger !== undefined)
    throw new UserError(
      'workflow.noSuchInput',
      { name: stranger, names: names.join(', ') || '-' },
      'settings',
    );

  const entries = names.map((name) => {
    const { kind, default: fallback } = workflow.nodes[name]?.with ?? {};
    const type = typeDeclaredBy(kind) ?? 'text';
    const written = (Object.hasOwn(given, name) ? given[name] : undefined) ?? fallback ?? undefined;
    if (written === undefined) throw new UserError('workflow.needsInput', { name, type }, 'settings');

    const value = typeof written === 'string' ? fromText(written, type) : written;
    if (!misfit(value, type)) return [name, value];

    const quoted = clip(asText(written), MAX_QUOTED) || '""';
    throw new UserError(
      'workflow.badInput',
      { name, type, example: EXAMPLES[type], given: quoted },
      'settings',
    );
  });
  return Object.fromEntries(entries);
}

function fromText(text: string, type: PortType): unknown {
  if (type === 'text' || type === 'any') return text;
  if (type === 'number') return numberIn(text);
  return parseJson(type === 'boolean' ? text.toLowerCase() : text);
}

export function numberIn(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}
