import { z } from 'zod';
import { sharingSchema, type SharingChoice } from '../config/remote-control';
import { UserError, type Problem } from '../errors/user-error';
import { command, type View } from '../mirror/protocol';
import { liveView, onChange, type Source } from '../session/live-view';

export interface SharingState extends SharingChoice {
  /** Each carries the token. The likeliest to reach a phone is first, and there are none while nothing listens. */
  links: string[];
  problem: Problem | null;
}

export interface DaemonState {
  /** Its link, without the token. */
  address: string;
  isConnected: boolean;
  /** Why it is not connected, once a try has failed. */
  problem: Problem | null;
}

export interface RemoteState {
  sharing: SharingState;
  daemon: DaemonState | null;
  /** The sessions that wait for the user on the machine that the window is not on. */
  waitingElsewhere: string[];
}

/** The desktop app's server, and the daemon that it drives. */
export interface RemoteControl extends Source {
  read(): RemoteState;
  share(changes: Partial<SharingChoice>): Promise<void>;
  renewLink(): Promise<void>;
  /** Gives the host, and does nothing, if the token would travel in the clear and that is not accepted. */
  connect(link: string, acceptsPlainHttp: boolean): Promise<{ plainHost: string } | null>;
  forget(): Promise<void>;
  move(to: 'local' | 'daemon', sessionId?: string): void;
  /** The port of this machine that leads to the daemon's previews. */
  previewPort(): Promise<number>;
}

/** Only the desktop app's own window has a `RemoteControl`. A browser that it serves has none. */
type Owner = { remote: RemoteControl } | undefined;

function controlOf(native: Owner): RemoteControl {
  if (!native) throw new UserError('remote.desktopOnly');
  return native.remote;
}

export function remoteView(native: Owner): Promise<View<RemoteState>> {
  const remote = controlOf(native);
  return liveView(
    () => remote.read(),
    (refresh) => onChange([remote], refresh),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function remoteCommands(native: Owner) {
  return {
    'remote.share': command(sharingSchema.partial(), (changes) => controlOf(native).share(changes)),

    'remote.renewLink': command(z.object({}), () => controlOf(native).renewLink()),

    'remote.connect': command(
      z.object({ link: z.string().max(4000), acceptsPlainHttp: z.boolean().default(false) }),
      ({ link, acceptsPlainHttp }) => controlOf(native).connect(link, acceptsPlainHttp),
    ),

    'remote.forget': command(z.object({}), () => controlOf(native).forget()),

    'remote.previewPort': command(z.object({}), () => controlOf(native).previewPort()),

    'remote.move': command(
      z.object({ to: z.enum(['local', 'daemon']), sessionId: z.string().optional() }),
      ({ to, sessionId }) => controlOf(native).move(to, sessionId),
    ),
  };
}
