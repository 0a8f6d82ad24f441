import { setMaxListeners } from 'node:events';
import { phrase, type Phrase, type StringKey, type Values } from '../../../resources/translations';
import type { LastFailures } from '../../agent/programs/last-failures';
import { withSandboxHint, type Placement } from '../../agent/programs/placement';
import { ruleToFree } from '../../agent/programs/program-question';
import type { Services } from '../../agent/services';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Environment } from '../../config/home';
import type { Mode } from '../../config/schema';
import { errorText } from '../../errors/user-error';
import { hideKeys } from '../../model/providers';
import type { Session } from '../../session/session';
import { clip } from '../../workspace/bounded-text';
import { transcriptFor } from './claude-transcript';
import type { Hook, RunnableHook } from './hook-definitions';
import { traitsOf } from './hook-events';
import { failed, runHook, type HookRun } from './hook-process';
import { programOf } from './hook-program';
import { shownCommand } from './hook-states';

/** Of what one hook says, in characters: for the model, and for the user. */
const MAX_SAID = 10_000;
const MAX_SHOWN = 2000;
const MAX_COMMAND_SHOWN = 80;

/** A slow hook that nobody waits for would otherwise pile up, one for each call. */
const MAX_IN_BACKGROUND = 16;

const CLAUDE_MODES: Record<Mode, string> = {
  plan: 'plan',
  normal: 'default',
  edits: 'acceptEdits',
  auto: 'auto',
  bypass: 'bypassPermissions',
};

/** Where hooks run, and where what they say goes. */
export interface Scene {
  settings: WorkspaceSettings;
  session: Session;
  signal: AbortSignal;
  /** Set in a turn, which can wait while the user decides whether a hook may run. */
  mayAsk?: boolean;
  tellUser(level: 'info' | 'warning', message: Phrase): void;
  tellModel(text: string): void;
  /** A hook has said `continue: false`. */
  halt(reason: Phrase): void;
  /** An `asyncRewake` hook has blocked, and the model should go back to work. */
  wake?(text: string): void;
}

/** One firing of an event. */
export interface Occasion {
  /** What matchers are tried against. */
  names?: string[];
  /** The event's own part of stdin. */
  fields(hook: RunnableHook): object;
  variables?: Environment;
  /** Files of Cairn's own that the hook may write. */
  writable?: string[];
  /** Learns where each hook runs. */
  onPlaced?(placement: Placement): void;
  /** Judges a hook's `if`. */
  fits?(rule: string): Promise<boolean>;
  /** Takes a hook's `updatedInput`, says whether that changes anything, and throws if it will not do. */
  rewrite?(hook: RunnableHook, input: Record<string, unknown>): boolean;
}

/** What the hooks of one occasion come to. */
export interface Outcome {
  /** `message` names the hook, for the user. `reason` is its own words, for the model. */
  block?: { message: Phrase; reason: string };
  allow?: Phrase;
  asks: Phrase[];
  failures: Phrase[];
}

export type RunnerServices = Pick<Services, 'env' | 'shells' | 'programs'>;

type PlacedRun = HookRun & { placement?: Placement };

/** Runs the hooks of an occasion one after another, and keeps hold of those that nobody waits for. */
export class HookRunner {
  private readonly background = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  /** The guards, each with its folder, of which the user has been told that they run in the sandbox. */
  private readonly announced = new Set<string>();

  constructor(
    private readonly services: RunnerServices,
    private readonly failures: LastFailures,
    /** The same scene for work that may outlast its turn. */
    private readonly detach: (scene: Scene, signal: AbortSignal) => Scene,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  async fire(scene: Scene, hooks: Hook[], occasion: Occasion): Promise<Outcome> {
    const outcome: Outcome = { asks: [], failures: [] };
    const done = new Set<string>();

    for (const hook of hooks) {
      const isWanted = await wants(hook, occasion).catch((error: unknown) => errorText(error));
      if (isWanted === false) continue;

      if (hook.kind === 'broken') {
        scene.tellUser('warning', hook.problem);
        outcome.failures.push(hook.problem);
        continue;
      }

      if (done.has(identityOf(hook))) continue;
      done.add(identityOf(hook));

      if (isWanted !== true)
        await this.settle(scene, hook, failed('hook.notStarted', { detail: isWanted }), occasion, outcome);
      else await this.start(scene, hook, occasion, outcome);
      if (outcome.block) break;
    }
    return outcome;
  }

  private async start(scene: Scene, hook: RunnableHook, occasion: Occasion, outcome: Outcome): Promise<void> {
    const { settings, session, signal, mayAsk } = scene;
    const purpose = {
      settings: { ...settings, sessionId: session.root.id },
      signal: mayAsk ? signal : undefined,
    };
    const program = await programOf(hook, scene, occasion, this.services);
    const placement = await this.services.programs.place(program, purpose);
    occasion.onPlaced?.(placement);
    if (hook.async) return this.inBackground(scene, hook, occasion, placement);

    // A guard that finds one of its files missing may pass everything, with no error to report.
    const key = `${hook.name} ${settings.workspace}`;
    if (placement.where === 'sandbox' && traitsOf(hook.event).isGuard && !this.announced.has(key)) {
      this.announced.add(key);
      const rule = ruleToFree(placement.program.id);
      scene.tellUser('warning', phraseAbout(hook, settings.keys, 'hook.guardsInSandbox', { rule }));
    }
    await this.settle(scene, hook, await this.run(scene, hook, occasion, placement), occasion, outcome);
  }

  /** Starts a hook that nobody waits for, and that therefore decides nothing. */
  private inBackground(given: Scene, hook: RunnableHook, occasion: Occasion, placement: Placement): void {
    const scene = this.detach(given, this.closing.signal);
    const running =
      this.background.size < MAX_IN_BACKGROUND
        ? this.run(scene, hook, occasion, placement)
        : Promise.resolve(failed('hook.tooManyRunning', { limit: MAX_IN_BACKGROUND }));

    const work = running
      .then(async ({ failure, message, context, decision, reason = '' }) => {
        await this.settle(scene, hook, { failure, message, context, placement }, occasion, {
          asks: [],
          failures: [],
        });
        if (!hook.asyncRewake || decision !== 'block') return;

        const { keys } = scene.settings;
        const opening =
          hook.rewakeMessage ?? `A ${hook.event} hook has finished in the background, and objects:`;
        scene.tellUser('warning', phraseAbout(hook, keys, 'hook.woke', { detail: reason }));
        scene.wake?.(clip(hideKeys(`${opening}\n${reason}`, keys), MAX_SAID));
      })
      // It rejects only when the engine closes.
      .catch(() => {})
      .finally(() => this.background.delete(work));
    this.background.add(work);
  }

  /** Lets what is in the background finish, until `deadline`. */
  async close(deadline: AbortSignal): Promise<void> {
    if (deadline.aborted) this.closing.abort();
    deadline.addEventListener('abort', () => this.closing.abort());
    await Promise.all(this.background);
    this.closing.abort();
  }

  private async run(
    { settings, session, signal }: Scene,
    hook: RunnableHook,
    occasion: Occasion,
    placement: Placement,
  ): Promise<PlacedRun> {
    const { shells, programs } = this.services;
    const fields = {
      session_id: session.root.id,
      transcript_path: await transcriptFor(session.root, hook, settings.workspace),
      agent_transcript_path:
        hook.event === 'SubagentStop' ? await transcriptFor(session, hook, settings.workspace) : undefined,
      cwd: shells.folderOf(session, settings.workspace),
      permission_mode: CLAUDE_MODES[session.state.mode],
      hook_event_name: hook.event,
      agent_id: session === session.root ? undefined : session.id,
      ...occasion.fields(hook),
    };
    const input = `${hideKeys(JSON.stringify(fields), settings.keys)}\n`;
    return { ...(await runHook(hook, placement, { programs, input, signal })), placement };
  }

  /** Passes on what a hook has said, and adds its decision to the outcome. */
  private async settle(
    scene: Scene,
    hook: RunnableHook,
    { placement, ...given }: PlacedRun,
    occasion: Occasion,
    outcome: Outcome,
  ): Promise<void> {
    const { keys } = scene.settings;
    const { canBlock, isGuard } = traitsOf(hook.event);
    const about = (key: StringKey, values?: Values): Phrase => phraseAbout(hook, keys, key, values);
    const forModel = (text: string): string => clip(hideKeys(text, keys), MAX_SAID);

    const { isRewritten, ...run } = rewritten(hook, given, occasion);
    const { decision, message, context, stopReason, reason = '' } = run;
    const failure =
      run.failure &&
      withSandboxHint(
        { ...run.failure, ...about(run.failure.key as StringKey, run.failure.values) },
        placement,
      );
    await this.failures.record(hook.name, failure);

    if (failure) scene.tellUser('warning', failure);
    if (failure) outcome.failures.push(failure);
    if (message) scene.tellUser('warning', about('hook.says', { detail: message }));
    if (context) {
      scene.tellModel(`From a ${hook.event} hook:\n${forModel(context)}`);
      scene.tellUser('info', about('hook.addedContext'));
    }
    if (isRewritten) {
      scene.tellUser('info', about('hook.rewrote'));
      // Leave that was given for some arguments says nothing of others.
      outcome.allow = undefined;
    }

    if (stopReason !== undefined) {
      const stopped = about('hook.stopped', { detail: stopReason });
      outcome.block = { message: stopped, reason: forModel(stopReason) };
      scene.halt(stopped);
    } else if (decision === 'block' && canBlock) {
      outcome.block = { message: about('hook.blocked', { detail: reason }), reason: forModel(reason) };
    } else if (decision === 'block') {
      scene.tellUser('warning', about('hook.says', { detail: reason }));
    } else if (decision === 'ask' && isGuard) {
      outcome.asks.push(about('hook.asks', { detail: reason }));
    } else if (decision === 'allow' && isGuard) {
      outcome.allow = about('hook.allowed', { detail: reason });
      scene.tellUser('info', outcome.allow);
    }
  }
}

/** A command that is listed twice runs once. */
export function identityOf({ command, args, async, origin }: RunnableHook): string {
  return JSON.stringify([command, args, async, origin.plugin?.root]);
}

async function wants(hook: Hook, occasion: Occasion): Promise<boolean> {
  if (!hook.matches(occasion.names ?? [])) return false;
  if (hook.if === undefined) return true;
  return (await occasion.fits?.(hook.if)) ?? false;
}

/** Arguments that the tool would refuse are the hook's fault, and not the model's. */
function rewritten(
  hook: RunnableHook,
  run: HookRun,
  occasion: Occasion,
): HookRun & { isRewritten?: boolean } {
  if (!run.input || run.decision === 'block' || run.stopReason !== undefined) return run;

  try {
    return { ...run, isRewritten: occasion.rewrite?.(hook, run.input) };
  } catch (error) {
    return failed('hook.badOutput', { detail: errorText(error) });
  }
}

function phraseAbout(hook: RunnableHook, keys: string[], key: StringKey, values: Values = {}): Phrase {
  const command = clip(shownCommand(hook, keys).replace(/\s+/g, ' '), MAX_COMMAND_SHOWN);
  const detail = hideKeys(String(values.detail ?? ''), keys).trim();

  // A traceback has its cause at the end.
  const isTail = key === 'hook.exited' && detail.length > MAX_SHOWN;
  const shown = isTail ? `…${detail.slice(-MAX_SHOWN).toWellFormed()}` : clip(detail, MAX_SHOWN);
  return phrase(key, { ...values, event: hook.event, command, detail: shown });
}
