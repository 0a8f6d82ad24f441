import { phrase, plain, type StringKey } from '../../../resources/translations';
import { isObject } from '../../model/json';
import type { ToolSpec } from '../../model/protocol';
import {
  linksOf,
  PORT_TYPES,
  type NodeType,
  type PlacedNode,
  type PortType,
  type WorkflowNode,
} from './format';
import { declaredPorts, placeholdersIn, typeDeclaredBy, type Field, type Port, type Shape } from './ports';

export const TESTS = ['true', 'empty', 'equals', 'contains', 'greater', 'less'] as const;

export const MAX_ROUNDS = 1000;
const MAX_PARALLEL = 8;
const MAX_PROGRAM_SECONDS = 86_400;
const MAX_CODE_SECONDS = 300;

type Labelled = StringKey extends infer Key ? (Key extends `field.${infer Name}` ? Name : never) : never;

function setting(name: Labelled, type: PortType, more?: Partial<Field>): Field {
  return { name, type, isInput: false, label: phrase(`field.${name}`), ...more };
}

function input(name: Labelled, type: PortType, more?: Partial<Field>): Field {
  return setting(name, type, { isInput: true, ...more });
}

/** A setting that is there to hold `{{name}}`. */
function template(name: Labelled, type: PortType, control?: Field['control']): Field {
  return setting(name, type, { control, isRequired: name !== 'args', hint: phrase('fieldHint.template') });
}

function inputsOf(ports: Port[]): Field[] {
  return ports.map((port) => ({ ...port, isInput: true, isRequired: true }));
}

function ports(types: Record<string, PortType>, isInner?: true): Port[] {
  return Object.entries(types).map(([name, type]) => ({ name, type, isInner }));
}

const required = { isRequired: true };
const connected = { control: 'none' } as const;

/** What each type of node takes and gives. The editor's forms and ports, the check and a run all follow this. */
const SHAPES: Record<NodeType, (given: Record<string, unknown>, tool?: ToolSpec) => Shape> = {
  input(given) {
    const type = typeDeclaredBy(given.kind) ?? 'text';
    return {
      fields: [
        setting('kind', 'text', { choices: [...PORT_TYPES], fallback: 'text' }),
        setting('default', type),
        setting('description', 'text'),
      ],
      outputs: ports({ value: type }),
    };
  },

  agent: (given) => ({
    fields: [
      template('prompt', 'text', 'lines'),
      setting('agentType', 'text', { fallback: 'general' }),
      setting('outputs', 'object', { control: 'ports', hint: phrase('fieldHint.agentOutputs') }),
    ],
    outputs: declaredPorts(given.outputs).length > 0 ? declaredPorts(given.outputs) : ports({ text: 'text' }),
  }),

  tool: (_given, tool) => ({
    fields: tool ? fieldsOf(tool) : [],
    outputs: ports({ text: 'text', json: 'any' }),
  }),

  search: () => ({
    fields: [
      input('folder', 'text', { fallback: '.' }),
      input('pattern', 'text', { ...required, hint: phrase('fieldHint.pattern') }),
      input('containing', 'text'),
    ],
    outputs: ports({ files: 'list' }),
  }),

  program: () => ({
    fields: [
      input('program', 'text', required),
      template('args', 'list', 'words'),
      setting('timeout', 'number', { fallback: 600, range: [1, MAX_PROGRAM_SECONDS] }),
      setting('mayFail', 'boolean', { fallback: false }),
    ],
    outputs: ports({ stdout: 'text', stderr: 'text', exitCode: 'number', ok: 'boolean' }),
  }),

  code: (given) => ({
    fields: [
      setting('code', 'text', { ...required, control: 'code', hint: phrase('fieldHint.code') }),
      setting('inputs', 'object', { control: 'ports' }),
      setting('outputs', 'object', { control: 'ports' }),
      setting('timeout', 'number', { fallback: 10, range: [1, MAX_CODE_SECONDS] }),
      ...inputsOf(declaredPorts(given.inputs)),
    ],
    outputs: declaredPorts(given.outputs),
  }),

  condition: ({ test = 'true' }) => ({
    fields: [
      input('value', 'any', required),
      setting('test', 'text', { choices: [...TESTS], fallback: 'true' }),
      ...(test === 'true' || test === 'empty' ? [] : [input('other', 'any', required)]),
    ],
    outputs: ports({ yes: 'any', no: 'any' }),
  }),

  loop: ({ times }) => ({
    fields: [
      input('items', 'list', { isRequired: times === undefined }),
      setting('times', 'number', { hint: phrase('fieldHint.times'), range: [1, MAX_ROUNDS] }),
      setting('parallel', 'number', { fallback: 1, range: [1, MAX_PARALLEL] }),
      input('result', 'any', { ...connected, isInner: true }),
      input('until', 'boolean', { ...connected, isInner: true }),
    ],
    outputs: [
      ...ports({ item: 'any', index: 'number', previous: 'any' }, true),
      ...ports({ results: 'list', last: 'any' }),
    ],
  }),

  ask: () => ({
    fields: [template('question', 'text', 'lines'), input('options', 'list', { control: 'words' })],
    outputs: ports({ answer: 'text' }),
  }),

  remote({ via = 'delegate' }) {
    const overHttp = [
      setting('url', 'text', required),
      template('body', 'object'),
      setting('keyVariable', 'text', { hint: phrase('fieldHint.keyVariable') }),
    ];
    const delegated = [template('task', 'text', 'lines'), setting('remote', 'text')];
    return {
      fields: [
        setting('via', 'text', { choices: ['delegate', 'http'], fallback: 'delegate' }),
        ...(via === 'http' ? overHttp : delegated),
      ],
      outputs: ports({ text: 'text', json: 'any' }),
    };
  },

  output: () => ({ fields: [input('value', 'any', required)], outputs: [] }),
};

/** Where `{{name}}` means nothing: code has its variables, and the rest is needed before any node runs. */
const LITERAL: Partial<Record<NodeType, string[] | 'all'>> = {
  input: 'all',
  code: 'all',
  agent: ['outputs'],
  remote: ['keyVariable'],
};

/** Every node but an input has `when`, which takes no value: it waits for its source, and is skipped if that is. */
export function shapeOf({ node, loops }: PlacedNode, tools: Map<string, ToolSpec>): Shape {
  const shape = SHAPES[node.type](node.with ?? {}, tools.get(node.tool ?? ''));
  const own = shape.fields.map((field) => (isTemplate(node, field) ? { ...field, isTemplate: true } : field));

  const templates = own.filter((field) => field.isTemplate).map(({ name }) => node.with?.[name]);
  const placeholders = placeholdersIn(...templates).map((name): Field => {
    const isOfRound = loops.length > 0 && (name === 'item' || name === 'index');
    const rest = isOfRound ? { isOfRound, hint: phrase('fieldHint.ofRound') } : required;
    return { name, type: 'any', isInput: true, isPlaceholder: true, ...rest };
  });

  const hasWhen = node.type !== 'input' && !(node.type === 'tool' && own.some(({ name }) => name === 'when'));
  const when = hasWhen ? [input('when', 'any', connected)] : [];
  return { fields: [...own, ...placeholders, ...when], outputs: shape.outputs };
}

function isTemplate(node: WorkflowNode, { name, choices }: Field): boolean {
  const literal = LITERAL[node.type] ?? [];
  if (literal === 'all' || literal.includes(name) || choices) return false;
  return (
    !linksOf(node).some(({ port }) => port === name) && JSON.stringify(node.with?.[name] ?? '').includes('{{')
  );
}

function fieldsOf({ parameters: { properties, required: needed } }: ToolSpec): Field[] {
  return Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const { description, enum: choices, default: fallback } = isObject(schema) ? schema : {};
    const type = typeDeclaredBy(schema) ?? 'any';
    return {
      name,
      type,
      fallback,
      isInput: true,
      isRequired: Array.isArray(needed) && needed.includes(name),
      hint: typeof description === 'string' ? plain(description) : undefined,
      choices: type === 'text' && Array.isArray(choices) ? choices.map(String) : undefined,
    };
  });
}
