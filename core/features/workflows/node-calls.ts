import { phrase, plain } from '../../../resources/translations';
import type { Turn } from '../../agent/turn';
import type { CallResult } from '../../agent/gate/tool-call';
import { UserError, type Problem } from '../../errors/user-error';
import { isObject, parseJson } from '../../model/json';
import { hideKeys } from '../../model/providers';
import type { WorkflowNode } from './format';
import { commandLine } from './nodes/program';
import type { Port } from './ports';
import {
  asText,
  fillData,
  fillText,
  keepable,
  MAX_VALUE_BYTES,
  misfit,
  tooLarge,
  type Values,
} from './values';

const MAX_ERROR = 1000;

/** The call that a node stands for. */
export function callFor(
  id: string,
  node: WorkflowNode,
  values: Values,
  { keys }: Turn,
): { name: string; args: object } {
  const text = (name: string): string => fillText(asText(values[name]), values);
  const call = (name: string, args: Values): { name: string; args: object } => ({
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
      const args = [fillData(values.args ?? [], values)].flat(2).map(asText);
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
      const options = Array.isArray(values.options) ? values.options.map(asText) : undefined;
      return call('ask_user', { question: text('question'), options });
    }
    case 'remote':
      if (values.via !== 'http') return call('cloud_delegate', { task: text('task'), remote: values.remote });
      return call('hosted_agent', {
        url: values.url,
        body: fillData(values.body, values),
        key_variable: values.keyVariable,
      });
    default:
      return call(node.tool ?? '', values);
  }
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
