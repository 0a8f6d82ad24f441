import { z } from 'zod';
import { UserError, type Problem } from '../errors/user-error';
import { command, type View } from '../mirror/protocol';
import { liveView, onChange, type Source } from '../session/live-view';

export interface UpdateState {
  version: string;
  /** Whether the build names a place to look for releases. */
  hasFeed: boolean;
  /** While it is off, nothing is requested. */
  isOn: boolean;
  /** Whether the app can replace itself. Otherwise the user fetches the release from its page. */
  canInstall: boolean;
  stage: 'unchecked' | 'checking' | 'checked' | 'downloading' | 'ready' | 'installing';
  /** The version of a newer release, once one has been found. */
  newer: string | null;
  percent: number;
  /** Why the last check or download failed. Only Settings shows it. */
  problem: Problem | null;
}

/** The desktop app's way to newer releases of itself. */
export interface UpdateControl extends Source {
  read(): UpdateState;
  switchTo(isOn: boolean): void;
  check(): Promise<void>;
  /** Downloads the newer release, or opens its page where the app cannot install it. */
  download(): Promise<void>;
  /** Gives up a download. */
  cancel(): void;
  /** Restarts the app as the downloaded release. It refuses while work is running. */
  install(): Promise<void>;
}

type Owner = { updates: UpdateControl } | undefined;

function controlOf(native: Owner): UpdateControl {
  if (!native) throw new UserError('updates.desktopOnly');
  return native.updates;
}

export function updatesView(native: Owner): Promise<View<UpdateState>> {
  const updates = controlOf(native);
  return liveView(
    () => updates.read(),
    (refresh) => onChange([updates], refresh),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function updateCommands(native: Owner) {
  return {
    'updates.switch': command(z.object({ isOn: z.boolean() }), ({ isOn }) =>
      controlOf(native).switchTo(isOn),
    ),
    'updates.check': command(z.object({}), () => controlOf(native).check()),
    'updates.download': command(z.object({}), () => controlOf(native).download()),
    'updates.cancel': command(z.object({}), () => controlOf(native).cancel()),
    'updates.install': command(z.object({}), () => controlOf(native).install()),
  };
}
