import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { phrase, translate } from '../../../../resources/translations';
import { ancestorsOf, isSubagent, notify, ownerOf, perTurn, type Turn } from '../../../agent/turn';
import type { WorkspaceSettings } from '../../../agent/workspace-settings';
import type { ChangingCall, RunningCall } from '../../../agent/call-hooks';
import { errorText } from '../../../errors/user-error';
import { isInside, shortPath } from '../../../files/real-path';
import { MEGABYTE } from '../../../files/text-file';
import { lossesOf, type Gap } from '../../../permissions/cover';
import type { Author } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import type { Job } from '../../../tools/shell/job';
import type { Shells } from '../../../tools/shell/shells';
import { ToolError } from '../../../tools/tool';
import { noteFolders } from '../settle';
import { gapsWithoutHistory, type Cover } from './gaps';
import type { Recorder, Setting } from './recorder';
import type { Recording } from './recording';
import type { ScopedCall } from './scope';

/** A copy that takes longer than this shows its progress. */
const QUIET_MS = 1000;

/** A watched folder is scanned whole this long after a turn, and before one unless it just has been. */
const RESCAN_AFTER_MS = 3000;

const MAX_NAMED_TO_MODEL = 5;

const ANY_CHANGE: ScopedCall = { effects: undefined, touches: [], isSandboxed: false };
const ANY_PROGRAM: ScopedCall = {
  effects: { command: { line: '', cwd: '', dialect: 'bash', isBackground: true } },
  touches: [],
  isSandboxed: true,
};

interface TurnState {
  /** Whether room has been tried for, for the files that had none. */
  hasRetried: boolean;
  readOnly: string[];
  /** Its latest command, or call of a tool that declares nothing. */
  latest?: { by: Author; setting: Setting };
}

/** Puts the recorder around the calls, tasks and turns of the loop. */
export class CallRecorder {
  private readonly stateIn = perTurn((): TurnState => ({ hasRetried: false, readOnly: [] }));
  private readonly tasks = new Map<Recording, { job: Job; logged: Promise<void> }>();
  private readonly rescans = new Map<Session, { timer: NodeJS.Timeout; run: () => Promise<void> }>();

  constructor(
    private readonly recorder: Recorder,
    private readonly shells: Shells,
  ) {}

  async gapsOf(turn: Turn, call: ChangingCall, isAsking: boolean): Promise<Gap[]> {
    // An attempt's copy holds nothing that the user could lose.
    if (ownerOf(turn).state.copy) return [];
    if (isAsking || !turn.config.fileHistory) return this.estimate(turn, call);
    return (await this.recorder.cover(call, this.settingOf(turn, call))).gaps;
  }

  /** What a call could not undo, as far as can be told without copying anything. */
  async estimate(
    { workspace, config }: Pick<Turn, 'workspace' | 'config'>,
    call: ScopedCall & { folders: string[] },
  ): Promise<Gap[]> {
    const setting = {
      workspace,
      folders: call.folders,
      budget: config.fileHistoryMegabytes * MEGABYTE,
      keys: [],
      retries: true,
    };
    return config.fileHistory
      ? (await this.recorder.estimate(call, setting)).gaps
      : gapsWithoutHistory(call, setting);
  }

  /** What a sandboxed command that may do anything would find read-only, and each folder where it would ask. */
  async irreplaceableIn(
    { workspace, config, keys }: WorkspaceSettings,
    folders: string[],
  ): Promise<string[]> {
    const budget = config.fileHistoryMegabytes * MEGABYTE;
    const setting = { workspace, folders, budget, keys, retries: true };
    const { gaps, readOnly } = await this.recorder.estimate(ANY_PROGRAM, setting);
    const unkept = [workspace, ...folders].filter((root) => gaps.some(({ path }) => isInside(root, path)));
    return [...readOnly, ...unkept];
  }

  /** The gate lets a change through because it can be undone, so a call does not run if this fails. */
  async begin(turn: Turn, call: RunningCall): Promise<(() => Promise<void>) | undefined> {
    const { effects, card, touches } = call;
    if (effects && !effects.command && touches.every(({ kind }) => kind !== 'write')) return undefined;

    const root = ownerOf(turn);
    const state = this.stateIn(turn);
    const setting = this.settingOf(turn, call);
    const by = authorOf(turn, call);
    const isTask = effects?.command?.isBackground;

    await noteFolders(root, [turn.workspace, ...call.folders]);
    const about = { by, isTask, beyond: card.subject || card.tool };
    const recording = await this.recorder.begin(root, call, setting, about, (cover) =>
      this.accept(turn, call, cover),
    );
    if (recording.pending.isOpenEnded) state.latest = { by, setting };

    return async () => {
      const job = isTask ? this.shells.find(turn.session.id, `${call.ids.step}/${call.ids.call}`) : undefined;
      if (job) this.follow(recording, job);

      await this.recorder.flush(recording, { isLast: !job }).catch((error: unknown) => {
        notify(turn, 'warning', phrase('history.failed', { detail: errorText(error) }));
      });
    };
  }

  /** What the model should know when a command has printed that a write was refused. */
  readOnlyNote(turn: Turn, output: string): string | undefined {
    const met = this.stateIn(turn).readOnly.filter((path) => output.includes(basename(path)));
    const names = met.slice(0, MAX_NAMED_TO_MODEL).map((path) => shortPath(turn.workspace, path));
    if (names.length === 0) return undefined;

    const advice = met.every((path) => basename(path) === '.git')
      ? 'Run git itself in the command line.'
      : 'A plain mv can still move such a file, and a command that names it asks the user.';
    return `[Read-only in the sandbox, since a change could not be undone: ${names.join(', ')}. ${advice}]`;
  }

  /** A watcher hears nothing of a write through a memory map, or through a hard link that lies elsewhere. */
  rescanBefore({ session, workspace }: Turn): void {
    const working = { workspace, folders: session.state.folders };
    const isStale = this.recorder
      .watchedIn(working)
      .some(({ scannedAt }) => Date.now() - scannedAt > RESCAN_AFTER_MS);
    // The next call waits for this, and scans for itself if it has failed.
    if (isStale && !this.rescans.has(session)) this.recorder.rescan(working).catch(() => {});
  }

  /** What such a scan finds after a turn is put down to its last command, as of uncertain origin. */
  rescanAfter(turn: Turn): void {
    const root = ownerOf(turn);
    const { latest } = this.stateIn(turn);
    if (!latest || this.recorder.watchedIn(latest.setting).length === 0) return;

    const run = async (): Promise<void> => {
      clearTimeout(timer);
      this.rescans.delete(root);
      if (!existsSync(turn.workspace) || !existsSync(root.folder)) return;

      const setting = { ...latest.setting, retries: false, signal: undefined, onProgress: undefined };
      const recording = await this.recorder.begin(
        root,
        ANY_CHANGE,
        setting,
        { by: latest.by, isTask: true },
        () => {},
      );

      recording.circumstances.isOverlapped = true;
      await this.recorder.flush(recording, { extent: 'all', isLast: true });
    };
    const timer = setTimeout(() => void run().catch(() => {}), RESCAN_AFTER_MS).unref();
    clearTimeout(this.rescans.get(root)?.timer);
    this.rescans.set(root, { timer, run });
  }

  /** Logs what a session's tasks have done so far. Before a restore, a scan that is due runs at once. */
  async catchUp(session: Session, isForRestore: boolean): Promise<void> {
    if (isForRestore) await this.rescans.get(session)?.run();

    for (const [recording, { job, logged }] of this.tasks)
      if (recording.session === session)
        await (job.status === 'running' ? this.recorder.flush(recording, {}) : logged);
  }

  /** A task would go on changing the files that its turn's rewind puts back. */
  async stopTasks(session: Session, fromTurn: number): Promise<void> {
    for (const [recording, { job, logged }] of this.tasks)
      if (recording.session === session && recording.pending.by.turn >= fromTurn)
        await job.stop().then(() => logged);
  }

  /** Call this once every task has ended. */
  async close(): Promise<void> {
    await Promise.all([...this.tasks.values()].map(({ logged }) => logged));
    await Promise.allSettled([...this.rescans.values()].map(({ run }) => run()));
  }

  private accept(turn: Turn, call: RunningCall, { gaps, readOnly }: Cover): void {
    const [loss] = call.isApproved || ownerOf(turn).state.copy ? [] : lossesOf(gaps, turn.workspace);
    if (loss && 'reason' in loss)
      throw new ToolError(
        `Not run. ${translate('en', loss.reason)} Make the same call again, and the user will be asked.`,
      );

    call.readOnly.push(...readOnly);
    if (call.effects?.command) this.stateIn(turn).readOnly = readOnly;
  }

  /** If its last changes cannot be logged now, its record stays on disk for the next time. */
  private follow(recording: Recording, job: Job): void {
    const logged = job.ended
      .then(() => this.recorder.flush(recording, { isLast: true }))
      .catch(() => {})
      .finally(() => this.tasks.delete(recording));
    this.tasks.set(recording, { job, logged });
  }

  private settingOf(turn: Turn, { folders, effects, progress }: ChangingCall): Setting {
    const { workspace, config, keys, signal } = turn;
    const state = this.stateIn(turn);
    const retries = !state.hasRetried;
    const start = Date.now();
    state.hasRetried ||= effects?.command !== undefined;

    const onProgress = (done: number, total: number): void => {
      if (Date.now() - start > QUIET_MS) progress({ done, total, phrase: phrase('history.copying') });
    };
    return {
      workspace,
      folders,
      budget: config.fileHistoryMegabytes * MEGABYTE,
      keys,
      retries,
      onProgress,
      signal,
    };
  }
}

/** A subagent's changes are its parent's, to review and to rewind. */
function authorOf(turn: Turn, { ids }: RunningCall): Author {
  const delegation = [turn, ...ancestorsOf(turn).map(({ parent }) => parent)].findLast(
    isSubagent,
  )?.delegation;
  return delegation
    ? { ...delegation.ids, agent: { session: turn.session.id, step: ids.step, call: ids.call } }
    : ids;
}
