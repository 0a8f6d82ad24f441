import { EventEmitter } from 'node:events';
import { REMOTE_KEYS, type SharingChoice } from '../../../core/config/remote-control';
import type { Engine } from '../../../core/engine';
import { problemOf, UserError, type Problem } from '../../../core/errors/user-error';
import type { RemoteControl, RemoteState } from '../../../core/view-models/remote';
import { waitingIn } from '../../../core/view-models/waiting';
import { phrase } from '../../../resources/translations';
import type { AskWithDialog } from '../approval-dialog';
import type { Attention } from '../attention';
import type { DesktopStore } from '../desktop-store';
import type { MainWindow } from '../main-window';
import type { Daemon } from './daemon';
import { hostOf, isInTheClear, parseLink, type DaemonLink } from './daemon-link';
import { expireForClients } from './expiry';
import { Sharing } from './sharing';

interface Parts {
  engine: Engine;
  store: DesktopStore;
  main: MainWindow;
  attention: Attention;
  approve: AskWithDialog;
  uiFolder: string;
}

/**
 * Remote control in both directions. A daemon stays connected while the window is on this computer, so that
 * each machine can call for the user wherever the window is.
 */
export class Remote extends EventEmitter<{ changed: [] }> implements RemoteControl {
  readonly sharing: Sharing;
  daemon: Daemon | undefined;

  /** Why the daemon that was saved could not even be tried. */
  private problem: Problem | null = null;

  constructor(private readonly parts: Parts) {
    super();
    const { engine, store, main, uiFolder } = parts;
    const changed = (): void => void this.emit('changed');

    this.sharing = new Sharing(engine, store, uiFolder, changed);
    expireForClients(engine);
    for (const source of [engine.approvals, engine.questions]) source.on('changed', changed);
    main.on('moved', changed);
  }

  /** Takes up what was on when the app last ran. It waits for no network. */
  async resume(): Promise<void> {
    const { engine, store } = this.parts;
    void this.sharing.resume();

    const address = store.get('daemon')?.address;
    if (!address) return;
    try {
      const token = await engine.secrets.get(REMOTE_KEYS.daemon);
      if (token) this.adopt(await this.open({ address, token }));
      else this.problem = { message: phrase('remote.tokenGone', { host: hostOf(address) }), remedy: 'retry' };
    } catch (error) {
      this.problem = problemOf(error);
    }
  }

  read(): RemoteState {
    const { engine, store, main } = this.parts;
    const address = store.get('daemon')?.address;
    const { approvals = [], questions = [] } =
      (main.machine ? waitingIn(engine) : this.daemon?.waiting) ?? {};

    return {
      sharing: this.sharing.state,
      daemon: this.daemon?.state ?? (address ? { address, isConnected: false, problem: this.problem } : null),
      waitingElsewhere: [...new Set([...approvals, ...questions].map(({ sessionId }) => sessionId))],
    };
  }

  share(changes: Partial<SharingChoice>): Promise<void> {
    return this.sharing.change(changes);
  }

  renewLink(): Promise<void> {
    return this.sharing.renewLink();
  }

  /** A link is saved, in place of the one before, only once it has worked. */
  async connect(text: string, acceptsPlainHttp: boolean): Promise<{ plainHost: string } | null> {
    const { engine, store, main } = this.parts;
    const link = parseLink(text);
    if (isInTheClear(link.address) && !acceptsPlainHttp) return { plainHost: hostOf(link.address) };

    const daemon = await this.open(link);
    try {
      const problem = await daemon.firstTry();
      if (problem) throw UserError.of({ message: problem.message, remedy: 'retry' });

      // In this order, a failure halfway cannot leave one daemon's token beside another's address.
      store.set('daemon', null);
      await engine.secrets.set(REMOTE_KEYS.daemon, link.token);
      store.set('daemon', { address: link.address, isShown: false });
    } catch (error) {
      daemon.close();
      throw error;
    }

    this.adopt(daemon);
    main.moveTo(link.address);
    return null;
  }

  async forget(): Promise<void> {
    const { engine, store, main } = this.parts;
    await engine.secrets.set(REMOTE_KEYS.daemon, undefined);

    if (main.machine) main.moveTo(null);
    store.set('daemon', null);
    this.adopt(undefined);
  }

  move(to: 'local' | 'daemon', sessionId?: string): void {
    const { store, main } = this.parts;
    const machine = to === 'daemon' ? (store.get('daemon')?.address ?? null) : null;

    if (sessionId) main.show({ type: 'open-session', id: sessionId }, machine);
    else main.moveTo(machine);
  }

  async previewPort(): Promise<number> {
    if (!this.daemon) throw new UserError('preview.closed');
    return this.daemon.previewPort();
  }

  private async open(link: DaemonLink): Promise<Daemon> {
    const { engine, approve } = this.parts;
    const [{ Daemon }, { trustedAuthorities }] = await Promise.all([
      import('./daemon'),
      import('./authorities'),
    ]);
    const authorities = link.address.startsWith('https:') ? await trustedAuthorities(engine.env) : undefined;

    return new Daemon({ ...link, authorities }, (request, signal) => approve(request, signal, link.address));
  }

  private adopt(daemon: Daemon | undefined): void {
    this.daemon?.close();
    this.daemon = daemon;
    this.problem = null;

    const follow = (): void => {
      if (daemon) this.parts.attention.follow(daemon.state.address, daemon.waiting);
      this.emit('changed');
    };
    daemon?.on('changed', follow);
    follow();
  }
}
