import { resolve } from 'node:path';
import { phrase, plain } from '../../../resources/translations';
import type { Turn } from '../../agent/turn';
import { currentPolicy } from '../../agent/gate/judge';
import type { CallResult, GateServices } from '../../agent/gate/tool-call';
import { UserError, type Problem } from '../../errors/user-error';
import { isObject, parseJson } from '../../model/json';
import { hideKeys } from '../../model/providers';
import {
  changesNothing,
  isFileTouch,
  type CommandEffect,
  type Effects,
  type Touch,
} from '../../permissions/effects';
import { touchesOf } from '../../permissions/touches';
import type { Tool } from '../../tools/tool';
import type { WorkflowNode } from './format';
import { commandLine } from './nodes/program';
import type { Port } from './ports';
import type { Kept } from './run-record';
import type { NodeCall } from './steps';
import { asText, keepable, MAX_VALUE_BYTES, misfit, tooLarge, type Values } from './values';

const MAX_ERROR = 1000;

/** Of the files that are remembered for one call, and of an argument that may be one. */
const MAX_FILES = 200;
const MAX_PATH = 300;

export interface Call {
  name: string;
  args: Values;
}

/** The call that a node stands for. */
export function callFor(id: string, node: WorkflowNode, values: Values, { keys }: Turn): Call {
  const text = (name: string): string => asText(values[name]);
  const call = (name: string, args: Values): Call => ({
    name,
    args: keepable(args, keys),
  });
  const { timeout, outputs } = values;
  const description = node.label || id;

  switch (node.type) {
    case 'agent':
      return call('agent', { description, prompt: text('prompt'), subagent_type: values.agentType, outputs });
    case 'search':
      return call('search_files', {
        path: values.folder,
        pattern: values.pattern,
        containing: values.containing,
      });
    case 'program': {
      // An argument that is only a list's placeholder has become that list, and spreads.
      const args = [values.args ?? []].flat(2).map(asText);
      const program = asText(values.program);
      return call('run_program', {
        command: commandLine(program, args),
        program,
        args,
        seconds: timeout,
        may_fail: values.mayFail,
      });
    }
    case 'code':
      return call('run_code', { description, code: values.code, seconds: timeout, outputs });
    case 'ask': {
      const options = Array.isArray(values.options) ? values.options.flat().map(asText) : undefined;
      return call('ask_user', { question: text('question'), options });
    }
    case 'remote':
      if (values.via !== 'http') return call('cloud_delegate', { task: text('task'), remote: values.remote });
      return call('hosted_agent', {
        url: values.url,
        body: values.body,
        key_variable: values.keyVariable,
      });
    default:
      return call(node.tool ?? '', values);
  }
}

/** A tool from outside is not known until a step has loaded it. */
export function toolOf({ tools }: Turn, name: string | undefined): Tool | undefined {
  return tools.own().find((tool) => tool.name === name);
}

/** What a call declares, before the gate has seen it. Arguments that are wrong declare nothing, and the gate refuses them. */
export function effectsOf(turn: Turn, { name, args }: Call): Effects | undefined {
  try {
    return toolOf(turn, name)?.effects?.(args, turn.workspace, turn.session, turn.config);
  } catch {
    return undefined;
  }
}

/** The files that a command line says it will replace or delete, as with `>`. */
export async function replacedByCommand(
  turn: Turn,
  command: CommandEffect,
  services: GateServices,
): Promise<string[]> {
  const touches = await touchesOf({ command }, await currentPolicy(turn, services));
  return touches.filter(isFileTouch).flatMap(({ target, destroys }) => (destroys ? target : []));
}

/** Whether a finished call only read, and its files. Any argument of a program may name a file that it read. */
export function footprintOf(
  { type }: WorkflowNode,
  { name, args }: Call,
  { touches = [] }: CallResult,
  seen: NodeCall['seen'],
  turn: Turn,
): Pick<Kept, 'isRead' | 'reads' | 'writes'> {
  // A tool that declares nothing may keep something of its own, unless it is safe beside any other.
  const isHarmless = type !== 'tool' || toolOf(turn, name)?.isParallel === true;
  const onlyReads = (touch: Touch): boolean =>
    touch.kind === 'nothing' || touch.kind === 'question'
      ? isHarmless
      : changesNothing(touch) || touch.kind === 'host';
  const isRead = type !== 'agent' && touches.every(onlyReads);
  const touched = (kind: 'read' | 'write'): string[] =>
    touches
      .filter(isFileTouch)
      .flatMap((touch) => (touch.kind === kind && !touch.isListing ? touch.target : []));

  const words = type === 'program' && !isRead ? [args.program, args.args].flat().map(asText) : [];
  const named = words
    .map((word) => word.replace(/^(file:|--[\w-]+=)/, ''))
    .filter((word) => /^[^-\n][^\n]*$/.test(word) && word.length <= MAX_PATH)
    .map((word) => resolve(turn.workspace, word));

  const writes = new Set([...touched('write'), ...seen.writes]);
  const reads = [...new Set([...touched('read'), ...seen.reads, ...named])].filter(
    (path) => !writes.has(path),
  );
  return { isRead, reads: reads.slice(0, MAX_FILES), writes: [...writes].slice(0, MAX_FILES) };
}

/** What a node gives, from the result of its call. It throws if the node has failed. */
export function outputsOf(node: WorkflowNode, ports: Port[], result: CallResult, keys: string[]): Values {
  const { output, data } = result;
  if (result.outcome !== 'ok') throw UserError.of(failureOf(result, keys));
  if (result.isCut) throw new UserError('node.cut');
  if (output.length > MAX_VALUE_BYTES) throw tooLarge();

  if (node.type === 'tool' || node.type === 'remote')
    return { text: output, json: data ?? parseJson(output) ?? null };

  const given = new Map(Object.entries(isObject(data) ? data : {}));
  if (node.type === 'agent' && data === undefined) given.set('text', output);

  const entries = ports.map(({ name, type }) => {
    const wrong = misfit(given.get(name), type);
    if (wrong) throw new UserError('node.badOutput', { name, wanted: type, given: wrong });
    return [name, given.get(name)];
  });
  return Object.fromEntries(entries);
}

function failureOf({ reason, problem, output }: CallResult, keys: string[]): Problem {
  if (problem) return problem;
  if (reason) return { message: reason, remedy: 'retry' };

  // The end of a long output is where it says what went wrong.
  const detail = hideKeys(output, keys).trim().slice(-MAX_ERROR).toWellFormed();
  return { message: detail ? plain(detail) : phrase('node.stopped'), remedy: 'retry' };
}
