import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangingCall, FinishedCall, RunningCall } from '../../agent/call-hooks';
import type { Feature } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import type { SettingsSources, WorkspaceSettings } from '../../agent/workspace-settings';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import type { Gap } from '../../permissions/cover';
import type { Session } from '../../session/session';
import type { Services } from '../../agent/services';
import type { ToolResult } from '../../tools/tool';
import type { Keeper } from './keeper';
import type { historySurface } from './surface';

/** How a program says that it has met a read-only mount. */
const MET_READ_ONLY = /read-only file system|resource busy|\b(EROFS|EBUSY)\b/i;

export type HistoryServices = SettingsSources &
  Pick<Services, 'sessions' | 'shells' | 'turns' | 'settings' | 'features'>;

/** Keeps what each call can change, so that whatever runs unasked can be taken back. */
export class FileHistory implements Feature {
  readonly stage = 'recording';
  private loading: Promise<Keeper> | undefined;

  constructor(private readonly services: HistoryServices) {}

  /** Loaded on first use, so that a turn which changes nothing does not pay for it. */
  keeper(): Promise<Keeper> {
    return (this.loading ??= import('./keeper').then(({ Keeper }) => new Keeper(this.services)));
  }

  surface(): Promise<ReturnType<typeof historySurface>> {
    return import('./surface').then((loaded) => loaded.historySurface({ ...this.services, history: this }));
  }

  /** Once for a home that has sessions from before the store. If it cannot be written now, the next start tries again. */
  async upgrade(): Promise<void> {
    const { home } = this.services;
    const store = join(home, 'history');
    if (existsSync(store) && !existsSync(join(home, 'baselines'))) return;

    const isNew = !['sessions', 'trash', 'baselines'].some((name) => existsSync(join(home, name)));
    const upgrading = isNew ? mkdir(store, PRIVATE_FOLDER) : (await this.keeper()).upgrade();
    await upgrading.catch(() => {});
  }

  /** For a view, which shows the log as it stands if it cannot be brought up to date now. */
  async settle(session: Session): Promise<void> {
    if (hasHistory(session) && !session.isOpenElsewhere)
      await (await this.keeper()).settle(session, 'view').catch(() => {});
  }

  /** The user may have changed files in a folder since that time, so no call that runs there is sure to have. */
  noteUser(folder: string, since: number): void {
    void this.loading?.then((keeper) => keeper.noteUser(folder, since));
  }

  async beforeTurn(turn: Turn): Promise<void> {
    const { session } = turn;
    if (session !== session.owner || !(hasHistory(session) || this.loading)) return;

    const keeper = await this.keeper();
    if (hasHistory(session)) await keeper.settle(session, 'turn');
    keeper.calls.rescanBefore(turn);
  }

  async gapsOf(turn: Turn, call: ChangingCall, isAsking: boolean): Promise<Gap[]> {
    return (await this.keeper()).calls.gapsOf(turn, call, isAsking);
  }

  async irreplaceableIn(settings: WorkspaceSettings, folders: string[]): Promise<string[] | undefined> {
    const isKept = settings.config.fileHistory;
    return isKept ? (await this.keeper()).calls.irreplaceableIn(settings, folders) : undefined;
  }

  async aroundEffects(turn: Turn, call: RunningCall): Promise<(() => Promise<void>) | undefined> {
    return turn.config.fileHistory ? (await this.keeper()).calls.begin(turn, call) : undefined;
  }

  async afterCall(turn: Turn, { tool }: FinishedCall, result: ToolResult): Promise<ToolResult> {
    const isCommand = tool.view === 'terminal';
    const note =
      isCommand &&
      MET_READ_ONLY.test(result.output) &&
      (await this.loading)?.calls.readOnlyNote(turn, result.output);
    return note ? { ...result, output: `${result.output}\n${note}` } : result;
  }

  async afterTurn(turn: Turn): Promise<void> {
    (await this.loading)?.calls.rescanAfter(turn);
  }

  async beforeDelete(sessionId: string): Promise<void> {
    const { calls } = (await this.loading) ?? {};
    if (!calls) return;

    const session = await this.services.sessions.get(sessionId);
    await calls.stopTasks(session, 0);
    await calls.catchUp(session, true);
  }

  async close(): Promise<void> {
    await (await this.loading)?.close();
  }
}

function hasHistory({ state, folder }: Session): boolean {
  return (
    state.filesChangedAt > 0 || ['pending', 'restore.journal'].some((name) => existsSync(join(folder, name)))
  );
}
