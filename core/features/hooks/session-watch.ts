import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { phrase, translate } from '../../../resources/translations';
import type { Turn } from '../../agent/turn';
import {
  settingsAt,
  settingsOf,
  type WorkspaceSettings,
  type SettingsSources,
} from '../../agent/workspace-settings';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import type { Services } from '../../agent/services';
import type { Hook } from './hook-definitions';
import type { HookRunner, Scene } from './hook-runner';
import { activeHooks } from './hook-states';

/** Quitting and deleting must feel immediate, whatever a hook's own timeout is. */
const END_PATIENCE_SECONDS = 5;

/** A daemon that has run for weeks must not start a process for each of its sessions at once. */
const ENDS_AT_ONCE = 32;

export type WatchServices = SettingsSources & Pick<Services, 'approvals' | 'questions' | 'sessions'>;

/** The hooks that no turn waits for: Notification and SessionEnd. */
export class SessionWatch {
  /** The sessions that have had a turn in this process, in a workspace with hooks. It holds none in memory. */
  private readonly seen = new Map<string, Pick<WorkspaceSettings, 'folder' | 'workspace'>>();
  private readonly places = new WeakMap<Session, WorkspaceSettings>();
  private readonly pending = new Set<Promise<unknown>>();

  constructor(
    private readonly runner: HookRunner,
    private readonly services: WatchServices,
  ) {
    services.approvals.on('asked', ({ sessionId, card }) => {
      const message = `Cairn needs your approval: ${translate('en', card.label)} ${card.subject}`.trim();
      this.track(this.notify(sessionId, 'permission_prompt', message));
    });
    services.questions.on('asked', ({ sessionId, text }) =>
      this.track(this.notify(sessionId, 'elicitation_dialog', text)),
    );
  }

  /** It keeps the settings and not the turn, which holds the whole conversation. */
  see(turn: Turn): void {
    const { session, folder, workspace } = turn;
    if (turn.delegation) return;

    if (activeHooks(turn).length === 0) return void this.seen.delete(session.id);

    this.seen.set(session.id, { folder, workspace });
    this.places.set(session, settingsOf(turn));
  }

  /** A scene outside any turn. What cannot be logged there, as in a session that has been deleted, is dropped. */
  sceneOf(settings: WorkspaceSettings, session: Session, signal: AbortSignal): Scene {
    const tellUser: Scene['tellUser'] = (level, message) => {
      if (!this.seen.has(session.root.id) || session.state.turn === 0) return;
      this.track(recordLate(session, { type: 'turn.notice', turn: session.state.turn, level, message }));
    };
    return { settings, session, signal, tellUser, tellModel: () => {}, halt: () => {} };
  }

  async onDelete(sessionId: string): Promise<void> {
    await this.end(sessionId, 'delete', deadline());
    await Promise.all(this.pending);
    this.seen.delete(sessionId);
  }

  async close(): Promise<void> {
    if (this.seen.size === 0) return this.runner.close(AbortSignal.abort());

    const signal = deadline();
    const newestFirst = [...this.seen.keys()].reverse();
    await pLimit(ENDS_AT_ONCE).map(newestFirst, async (id) => {
      if (!signal.aborted) await this.end(id, 'other', signal);
    });
    await this.runner.close(signal);
    await Promise.all(this.pending);
    this.seen.clear();
  }

  private async notify(sessionId: string, type: string, message: string): Promise<void> {
    if (!this.seen.has(sessionId)) return;

    const session = await this.services.sessions.get(sessionId);
    const settings = this.places.get(session);
    if (!settings) return;

    const hooks = activeHooks(settings, 'Notification').map((hook): Hook =>
      hook.kind === 'command' ? { ...hook, async: true } : hook,
    );
    const fields = (): object => ({ notification_type: type, title: session.state.title, message });
    const scene = this.sceneOf(settings, session, new AbortController().signal);
    await this.runner.fire(scene, hooks, { names: [type], fields });
  }

  private async end(sessionId: string, reason: string, signal: AbortSignal): Promise<void> {
    const last = this.seen.get(sessionId);
    if (!last) return;

    // Since its last turn, a hook may have been turned off, or the folder may have gone.
    const fresh = await settingsAt(this.services, last.folder).catch(() => undefined);
    if (!fresh || activeHooks(fresh, 'SessionEnd').length === 0) return;

    const session = await this.services.sessions.get(sessionId).catch(() => undefined);
    if (!session || session.state.turn === 0) return;

    const scene = this.sceneOf({ ...fresh, workspace: last.workspace }, session, signal);
    await this.runner
      .fire(scene, activeHooks(fresh, 'SessionEnd'), { names: [reason], fields: () => ({ reason }) })
      .catch((error: unknown) => {
        if (!signal.aborted) throw error;
        scene.tellUser('warning', phrase('hook.endCutShort', { seconds: END_PATIENCE_SECONDS }));
      });
  }

  private track(work: Promise<unknown>): void {
    const tracked = work.catch(() => {}).finally(() => this.pending.delete(tracked));
    this.pending.add(tracked);
  }
}

function deadline(): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  setTimeout(() => controller.abort(), END_PATIENCE_SECONDS * 1000).unref();
  return controller.signal;
}
