import { resolve, basename } from 'node:path';
import type { Script } from '../../core/agent/turn';
import { parseSlash } from '../../core/agent/slash-command';
import { refuseBannedMode } from '../../core/config/other-agents/mode-limits';
import type { LoadedConfig } from '../../core/config/layers';
import type { Effort, Mode } from '../../core/config/schema';
import { createEngine, type Engine } from '../../core/engine';
import { goalMessage } from '../../core/features/goals/goal-request';
import { expandHome } from '../../core/files/expand-home';
import type { LoggedEvent, TurnEnd } from '../../core/session/events';
import type { GoalRequest } from '../../core/session/goal-parts';
import type { Session } from '../../core/session/session';
import type { OutputSchema } from '../../core/tools/output-schema';
import { realFolder, realFolders } from '../../core/workspace/folder';
import { phrase, type Phrase } from '../../resources/translations';
import { emptySummary, foldSummary } from '../../core/session/turn-summary';
import { readBytes } from '../../core/files/text-file';
import type { GivenImage } from '../../core/session/images';
import { chosenModel, currentFolder, resumedSession, type SessionFlags } from './choose-session';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { goalOf, type GoalFlags } from './goal-flags';
import { printEvent } from './json-lines';
import { proxiedFetch } from './network';
import { showDrafts, showProgress } from './progress';
import { RunLimits, type LimitFlags } from './run-limits';
import { reportEnd, reportWarning } from './run-report';
import { readStdin } from './stdin';
import { inWords, isInteractive, say, tell } from './terminal';

export interface RunOptions extends SessionFlags, LimitFlags, GoalFlags {
  mode?: Mode;
  yes?: boolean;
  maxSteps?: number;
  maxCost?: number;
  effort?: Effort;
  image?: string[];
  addDir?: string[];
  schema?: string;
  trust?: boolean;
  json?: boolean;
}

/** `cairn run`: one turn. It throws what keeps the turn from starting, and reports how one that started ends. */
export async function run(words: string[], options: RunOptions): Promise<ExitCode> {
  const { json } = options;
  const goal = goalOf(options);
  const limits = new RunLimits(options);
  const folder = await currentFolder();
  const outputSchema = options.schema
    ? await (await import('./read-schema')).readSchema(options.schema)
    : undefined;

  const piped = await readStdin({ isAskedFor: words.includes('-'), signal: limits.signal });
  if (limits.end) return reportEnd(limits.end, json);

  const typed = words.filter((word) => word !== '-').join(' ');
  const said = [typed, piped].filter((part) => part.trim() !== '').join('\n\n');
  const prompt = said || options.image ? said : undefined;
  if (prompt === undefined && !goal && !options.continue && !options.session)
    throw usageError('cli.run.noPrompt');

  return runTask({ folder, prompt, outputSchema, goal, options, limits });
}

/** Takes one turn in an engine of its own, with the terminal's progress, approvals and exit codes. */
export async function runTask(task: Task): Promise<ExitCode> {
  const { options } = task;
  const { provider, maxSteps, maxCost, trust } = options;
  const engine = await createEngine({
    env: process.env,
    fetch: proxiedFetch(process.env),
    flags: { provider, maxSteps, maxCost, permissions: { mode: options.yes ? 'bypass' : options.mode } },
    trust,
    approve: isInteractive ? (await import('./approval-prompt')).askApproval : undefined,
    ask: isInteractive ? (await import('./question-prompt')).askQuestion : undefined,
  });

  try {
    return await runTurn(engine, task);
  } finally {
    await engine.close();
  }
}

export interface Task {
  folder: string;
  /** With none, the session's last turn goes on. */
  prompt?: string;
  outputSchema?: OutputSchema;
  goal?: GoalRequest;
  /** For a turn that is no model's: its message, and what takes it. */
  prepare?: (engine: Engine, session: Session) => Promise<{ text: string | undefined; script: Script }>;
  options: RunOptions;
  limits: RunLimits;
}

async function runTurn(engine: Engine, task: Task): Promise<ExitCode> {
  const { folder, outputSchema, options, limits } = task;
  const resumed = await resumedSession(engine, folder, options);

  const slash = parseSlash(task.prompt ?? '') && (await import('./run-slash'));
  const outcome = await slash?.runSlashCommand(engine, task.prompt ?? '', {
    folder,
    session: resumed,
    json: options.json,
  });
  if (outcome && outcome.send === undefined) {
    // Exit code 0 would say that the goal is met.
    if (task.goal) throw usageError('goal.noTurn');
    return EXIT.ok;
  }

  if (outcome?.said) tell(outcome.said, 'dim');

  const goal = task.goal ?? outcome?.goal;
  const isOpen =
    resumed !== undefined && resumed.state.turn > 0 && resumed.state.ended?.outcome !== 'answered';
  const prompt = outcome?.send ?? task.prompt ?? (goal && !isOpen ? goalMessage(say, goal) : undefined);
  if (task.goal?.command && !(await engine.sandbox.status()).isAvailable)
    reportWarning(phrase('goal.setUnconfined'), options.json);
  if (prompt === undefined && !task.prepare && resumed?.state.ended?.outcome === 'answered')
    throw usageError('cli.run.nothingOpen');

  const named = resumed ? resumed.state.workspace : folder;
  const workspace = named && (await realFolder(named));
  const loaded = await engine.loadConfig(workspace);
  // A workflow that is asked for by name runs whether or not the agent is told of it.
  const isMoot = task.prepare && loaded.untrusted?.message.key === 'config.untrustedWorkflows';
  for (const warning of warningsOf(isMoot ? { ...loaded, untrusted: null } : loaded, folder, resumed))
    reportWarning(warning, options.json);

  // The mode is always set anew, so that a run never inherits the bypass of the one before.
  const mode = outcome?.choose?.mode ?? loaded.config.permissions.mode;
  refuseBannedMode(loaded, mode);
  const sandbox = mode === 'auto' ? await engine.sandbox.status() : undefined;
  if (sandbox && !sandbox.isAvailable)
    reportWarning(phrase('sandboxStatus.unavailable', { reason: inWords(sandbox.reason) }), options.json);

  const model = chosenModel(engine, loaded.config, options, resumed?.state.model ?? null);
  const { effort, image: files = [] } = options;
  const images = await readImages(files);
  const known = resumed?.state.folders ?? [];
  const added = options.addDir?.map((path) => resolve(folder, expandHome(path)));
  const folders = added && (await realFolders([...known, ...added], known));
  const session = resumed ?? (await engine.sessions.create({ workspace, folders, mode, model, effort }));
  const summary = emptySummary(session.id);

  const countDenial = (event: LoggedEvent): void => {
    if (event.type !== 'call.finished' || event.outcome !== 'denied') return;
    summary.denied++;
    limits.onDenied();
  };

  // Its session is open already, so this is done before its turn can begin.
  const followSubagent = async (id: string): Promise<void> => {
    const { log, state } = await engine.sessions.get(id);
    log.subscribe(showProgress(state.title));
    log.subscribe(countDenial);
    log.subscribe(followSubagents);
  };
  const followSubagents = (event: LoggedEvent): void => {
    if (event.type === 'agent.started') void followSubagent(event.session);
  };

  const play = async (): Promise<TurnEnd> => {
    const { text = prompt, script } = (await task.prepare?.(engine, session)) ?? {};
    if (resumed) await session.record({ type: 'session.changed', folders, mode, model, effort });

    session.log.subscribe((event) => foldSummary(summary, event));
    session.log.subscribe(showProgress());
    showDrafts(session.draft);
    if (options.json) session.log.subscribe((event) => printEvent(session.id, event));
    session.log.subscribe(countDenial);
    session.log.subscribe(followSubagents);

    const starting = engine.turns.start(session, text, images, { outputSchema, script, goal });
    limits.enforce(engine.turns, session);
    return (await starting).ended;
  };

  try {
    // One hold of the lock, so that no other process changes the mode between its record and the turn.
    const end = await session.withLock(play);
    if (!goal && !session.state.goalEvents) return reportEnd(end, options.json, summary);

    const withGoal = await (await import('./run-goal')).settleGoal(session, end, goal !== undefined);
    return reportEnd(withGoal.end, options.json, summary, withGoal.goal);
  } catch (error) {
    if (!resumed) await engine.sessions.discard(session);
    // A hook that is still looking at the message can be interrupted.
    if (limits.end) return reportEnd(limits.end, options.json);
    throw error;
  }
}

function warningsOf({ warnings, untrusted }: LoadedConfig, folder: string, resumed?: Session): Phrase[] {
  const all = [...warnings];
  if (untrusted) all.push(untrusted.message, phrase('cli.run.trustHint'));
  if (!resumed) return all;

  const { damagedLines } = resumed.log.progress;
  const path = resumed.state.workspace ?? resumed.scratchFolder;
  if (damagedLines > 0) all.push(phrase('session.damaged', { count: damagedLines }));
  if (path !== folder) all.push(phrase('cli.run.otherFolder', { path }));
  return all;
}

/** More than any camera's JPEG. */
const MAX_MEGABYTES = 50;

function readImages(files: string[]): Promise<GivenImage[]> {
  const read = async (file: string): Promise<GivenImage> => {
    const bytes = await readBytes(resolve(file), MAX_MEGABYTES);
    if (!bytes) throw usageError('error.notFound', { path: resolve(file) });
    return { name: basename(file), bytes };
  };
  return Promise.all(files.map(read));
}
