import { phrase, plain, type StringKey } from '../../../resources/translations';
import { isObject } from '../../model/json';
import type { ToolSpec } from '../../model/protocol';
import { PORT_TYPES, type NodeType, type PortType, type WorkflowNode } from './format';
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

/** A setting in which each `{{name}}` makes an input. */
function template(name: Labelled, type: PortType, control?: Field['control']): Field {
  return setting(name, type, { control, isRequired: name !== 'args', hint: phrase('fieldHint.template') });
}

function inputsOf(ports: Port[]): Field[] {
  return ports.map((port) => ({ ...port, isInput: true, isRequired: true }));
}

function inputsIn(...templates: unknown[]): Field[] {
  return inputsOf(placeholdersIn(...templates).map((name) => ({ name, type: 'any' })));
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
      ...inputsIn(given.prompt),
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

  program: (given) => ({
    fields: [
      input('program', 'text', required),
      template('args', 'list', 'words'),
      setting('timeout', 'number', { fallback: 600, range: [1, MAX_PROGRAM_SECONDS] }),
      setting('mayFail', 'boolean', { fallback: false }),
      ...inputsIn(given.args),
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

  ask: (given) => ({
    fields: [
      template('question', 'text', 'lines'),
      input('options', 'list', { control: 'words' }),
      ...inputsIn(given.question),
    ],
    outputs: ports({ answer: 'text' }),
  }),

  remote({ via = 'delegate', task, body }) {
    const overHttp = [
      setting('url', 'text', required),
      template('body', 'object'),
      setting('keyVariable', 'text', { hint: phrase('fieldHint.keyVariable') }),
      ...inputsIn(body),
    ];
    const delegated = [template('task', 'text', 'lines'), setting('remote', 'text'), ...inputsIn(task)];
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

/** Every node but an input has `when`, which takes no value: it waits for its source, and is skipped if that is. */
export function shapeOf(node: WorkflowNode, tools: Map<string, ToolSpec>): Shape {
  const { fields, outputs } = SHAPES[node.type](node.with ?? {}, tools.get(node.tool ?? ''));
  const hasWhen =
    node.type !== 'input' && !(node.type === 'tool' && fields.some(({ name }) => name === 'when'));
  return { fields: hasWhen ? [...fields, input('when', 'any', connected)] : fields, outputs };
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
