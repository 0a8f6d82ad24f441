import { homedir } from 'node:os';
import { phrase, type Phrase } from '../../../resources/translations';
import { wordsIn, type Program } from '../../agent/programs/program';
import { withSandboxHint } from '../../agent/programs/placement';
import type { Services } from '../../agent/services';
import { modelChoiceSchema, type ModelChoice } from '../../config/schema';
import { errorText } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import { imagesOf } from '../../model/protocol';
import { hideKeys } from '../../model/providers';
import { clip } from '../../workspace/bounded-text';
import { childEnvironment } from '../../workspace/child-environment';
import { findShell } from '../../workspace/shell';
import { notify, type Turn } from '../../agent/turn';

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT = 2000;
const MAX_DETAIL = 200;

export type RouterHookServices = Pick<Services, 'env' | 'programs'>;

/** Lets the user's own command choose a turn's model. One that prints nothing, or fails, leaves it to the router. */
export async function askRouterHook(
  turn: Turn,
  command: string,
  services: RouterHookServices,
): Promise<ModelChoice | undefined> {
  try {
    const answer = await run(turn, command, services);
    if (answer === '') return undefined;

    const choice = modelChoiceSchema.safeParse(
      /^\S+$/.test(answer) && !answer.startsWith('{') ? { model: answer } : parseJson(answer),
    ).data;
    if (!choice) throw new Error(`it printed ${JSON.stringify(answer)}`);
    return choice;
  } catch (error) {
    warnOfRouter(turn, error, (detail) => phrase('route.hookFailed', { detail }));
    return undefined;
  }
}

/** Tells the user that a router of theirs has failed. Stop is no failure, and is thrown on. */
export function warnOfRouter(turn: Turn, error: unknown, word: (detail: string) => Phrase): void {
  turn.signal.throwIfAborted();
  notify(turn, 'warning', word(clip(hideKeys(errorText(error), turn.keys), MAX_DETAIL)));
}

async function run(turn: Turn, command: string, { env: own, programs }: RouterHookServices): Promise<string> {
  const { session, text = '', conversation, keys, signal } = turn;
  const { workspace, mode } = session.state;
  const images = imagesOf(conversation.messages).length;
  const printed = { stdout: '', stderr: '' };

  // The message travels as data. The project's folder is not the working one, or a project could supply the script.
  const shell = findShell(own);
  const env = childEnvironment(own, keys);
  const launch = { program: shell.program, args: [...shell.args, command], cwd: homedir(), env };
  const program: Program = {
    id: 'hook:router',
    line: hideKeys(command, keys),
    launch,
    words: wordsIn(command, env),
    harmless: async (_, named) => (named.length === 0 ? launch : undefined),
  };

  const placement = await programs.place(program, { settings: turn, signal });
  const exit = await programs.run(placement, {
    input: JSON.stringify({ sessionId: session.id, workspace, mode, text, images }),
    signal,
    timeoutMs: TIMEOUT_MS,
    onOutput: (piece, stream) => (printed[stream] = clip(printed[stream] + piece, MAX_OUTPUT)),
  });

  if (exit.timedOut) throw new Error(`no answer in ${TIMEOUT_MS / 1000} s`);
  if (exit.code !== 0) {
    const failure = new Error(`exit code ${exit.code}: ${printed.stderr.trim()}`);
    if (placement.where !== 'sandbox') throw failure;
    notify(
      turn,
      'warning',
      withSandboxHint(
        phrase('route.hookFailed', { detail: clip(hideKeys(failure.message, keys), MAX_DETAIL) }),
        placement,
      ),
    );
    return '';
  }
  return printed.stdout.trim();
}
