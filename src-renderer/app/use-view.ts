import { when } from 'mobx';
import { useEffect, useState } from 'react';
import type { Mirrored } from '../../core/mirror/client';
import type { StateOf } from '../../core/mirror/protocol';
import type { CairnSurface, Preferences, Problem } from '../../core/view-models/types';
import { engine, host } from './connection';

type ViewKind = keyof CairnSurface['views'];
type MirroredView<Kind extends ViewKind> = Mirrored<StateOf<CairnSurface, Kind>, Problem>;

/**
 * Subscribes to a view model for as long as the component shows it. The component must be an
 * `observer`. With `keepsPrevious`, the old key's state stands until the new one's has come.
 */
export function useView<Kind extends ViewKind>(
  kind: Kind,
  key: string,
  { keepsPrevious = false } = {},
): MirroredView<Kind> {
  const [loaded, setLoaded] = useState<{ key: string; mirrored: MirroredView<Kind> }>();

  useEffect(() => {
    const subscription = engine.subscribe(kind, key);
    const { mirrored } = subscription;
    const stopWaiting = when(
      () => Boolean(mirrored.state ?? mirrored.failure),
      () => setLoaded({ key, mirrored }),
    );

    return () => {
      stopWaiting();
      subscription.close();
    };
  }, [kind, key]);

  return loaded && (loaded.key === key || keepsPrevious)
    ? loaded.mirrored
    : { state: undefined, failure: undefined };
}

/** Every screen needs the settings, so they are subscribed once. */
export const settings = engine.subscribe('settings', '').mirrored;

const hostSettings = host === engine ? settings : host.subscribe('settings', '').mirrored;

/** The theme and the language are the host's, whichever machine the window is on. */
export function preferences(): Preferences | undefined {
  return hostSettings.state?.preferences;
}
