import { z } from 'zod';
import { detailed } from '../../../resources/translations';
import { settingFault } from '../../errors/input-faults';
import { UserError } from '../../errors/user-error';
import { isObject, parseJson } from '../../model/json';
import { traitsOf, type HookEvent } from './hook-events';

/** What one run of a hook has said. */
export interface HookAnswer {
  decision?: 'allow' | 'ask' | 'block';
  reason?: string;
  /** Set by `continue: false`, to what the user is told. */
  stopReason?: string;
  /** For the user. */
  message?: string;
  /** For the model. */
  context?: string;
  input?: Record<string, unknown>;
}

/** There is nothing to defer a call to but the user. */
const DECISIONS = {
  allow: 'allow',
  approve: 'allow',
  ask: 'ask',
  defer: 'ask',
  deny: 'block',
  block: 'block',
} as const;

const decision = z
  .string()
  .toLowerCase()
  .pipe(z.enum(Object.keys(DECISIONS) as (keyof typeof DECISIONS)[]))
  .transform((word) => DECISIONS[word])
  .nullish();

const text = z.string().nullish();
const input = z.record(z.string(), z.unknown()).nullish();

const specific = {
  permissionDecision: decision,
  permissionDecisionReason: text,
  additionalContext: text,
  updatedInput: input,
};

const requestAnswer = z.object({
  behavior: decision,
  message: text,
  updatedInput: input,
  interrupt: z.boolean().nullish(),
});

/** What belongs under `hookSpecificOutput` also counts outside it, or a misplaced denial would be a pass. */
const outputSchema = z.object({
  ...specific,
  continue: z.boolean().nullish(),
  stopReason: text,
  systemMessage: text,
  decision,
  reason: text,
  hookSpecificOutput: z.object({ ...specific, decision: requestAnswer.nullish() }).nullish(),
});

/** Reads a hook's stdout. It throws where that is meant as JSON and cannot be understood. */
export function readAnswer(event: HookEvent, stdout: string): HookAnswer {
  const printed = stdout.trim();
  const { printsContext } = traitsOf(event);

  // A shell's profile, or the script itself, may print something first.
  const json = [printed, printed.slice(printed.search(/^\{/m)), printed.slice(printed.lastIndexOf('\n') + 1)]
    .map((part) => parseJson(part))
    .find(isObject);

  if (!json || !Object.keys(json).some((key) => key in outputSchema.shape)) {
    if (printsContext) return { context: (printed !== '{}' && printed) || undefined };
    if (!json && /^\s*\{/m.test(printed)) throw new UserError('hook.badOutput', { detail: printed });
    return {};
  }

  const { data, error } = outputSchema.safeParse(json);
  if (!data)
    throw UserError.of({
      message: detailed('hook.badOutput', [settingFault(error.issues[0])]),
      remedy: 'settings',
    });

  const inner = data.hookSpecificOutput;
  const request = inner?.decision;
  const decisions = [request?.behavior, inner?.permissionDecision, data.permissionDecision, data.decision];
  const reason =
    request?.message ?? inner?.permissionDecisionReason ?? data.permissionDecisionReason ?? data.reason;

  return {
    decision: (['block', 'ask', 'allow'] as const).find((each) => decisions.includes(each)),
    reason: reason ?? undefined,
    stopReason: data.continue === false || request?.interrupt ? (data.stopReason ?? reason ?? '') : undefined,
    message: data.systemMessage ?? undefined,
    context: inner?.additionalContext ?? data.additionalContext ?? undefined,
    input: request?.updatedInput ?? inner?.updatedInput ?? data.updatedInput ?? undefined,
  };
}
