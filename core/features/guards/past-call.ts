import { createHash } from 'node:crypto';
import { isObject } from '../../model/json';
import type { Call } from '../../model/protocol';
import type { EventOf } from '../../session/events';
import { validate } from '../../tools/arguments';
import { type ToolRegistry } from '../../tools/registry';
import { ToolError, type Activity, type Tool } from '../../tools/tool';
import type { Turn } from '../../agent/turn';
import { finishedEffects, unlessRefused } from '../../agent/gate/finished-effects';

/** What the guards remember of a call. `call`, `result` and `failure` are hashes. */
export interface PastCall {
  step: number;
  tool: string;
  subject: string;
  call: string;
  result: string;
  /** The result without the subject, so that one complaint about two files is the same. */
  failure: string;
  outcome: 'ok' | 'error' | 'denied' | 'invalid';
  /** Set for a write, a command, and a tool that does not say what it does. */
  mayChange: boolean;
  activity?: Activity;
  /** Whether a background task was running when it ended. */
  isBusy: boolean;
  /** It succeeded, and may have changed something that its result does not show, as a debugger's step does. */
  isOpaque: boolean;
}

/** Gives nothing for a call that never had its chance, as after a cut reply. */
export function pastCallOf(
  turn: Turn,
  written: Call,
  { step, outcome, output, diff, images, seen }: EventOf<'call.finished'>,
): Omit<PastCall, 'isBusy' | 'isOpaque'> | undefined {
  if (outcome !== 'ok' && outcome !== 'error' && outcome !== 'denied') return undefined;

  // A long output names the file that holds it, which is another each time.
  const said = output.replaceAll(turn.session.outputFolder, '\0').replace(/\0\S*/g, '');
  const result = hashOf([outcome, said, diff, images, seen]);

  const { tool, name, args } = understand(written, turn.tools);
  if (!tool) {
    const call = hashOf([name, written.arguments]);
    return {
      step,
      tool: name,
      subject: '',
      call,
      result,
      failure: result,
      outcome: 'invalid',
      mayChange: false,
    };
  }

  const subject = unlessRefused(() => tool.subject?.(args, turn.workspace, turn.session) ?? '', '');
  const effects = finishedEffects(turn, tool, args);
  const activity =
    outcome === 'denied' ? undefined : unlessRefused(() => tool.activity?.(args, said), undefined);
  return {
    step,
    tool: name,
    subject,
    call: hashOf([name, activity?.kind === 'wait' ? activity.on : withoutPurpose(tool, args)]),
    result,
    failure: hashOf(subject ? said.replaceAll(subject, '') : said),
    outcome,
    mayChange: !effects || Boolean(effects.command ?? effects.writes ?? effects.removes ?? effects.action),
    activity,
  };
}

/** The same call in other words is still the same call. */
function withoutPurpose({ purposeArgument }: Tool, args: unknown): unknown {
  return purposeArgument && isObject(args) ? { ...args, [purposeArgument]: undefined } : args;
}

/** An invalid call has no `tool`. */
function understand(written: Call, tools: ToolRegistry): { name: string; tool?: Tool; args?: unknown } {
  let { name } = written;
  try {
    const { tool, input } = tools.resolve(name, written.arguments);
    name = tool.name;
    return { name, tool, args: validate(tool, input) };
  } catch (error) {
    if (error instanceof ToolError) return { name };
    throw error;
  }
}

/** The order of an object's keys makes no difference. */
function hashOf(value: unknown): string {
  const json = JSON.stringify(value, (_, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
  return createHash('sha256').update(json).digest('base64');
}
