import { useEffect, useEffectEvent, useState } from 'react';
import { attempt } from '../app/actions';
import { ui, updateUi, type CallAddress } from '../app/client-state';
import { engine } from '../app/connection';
import type { Selection } from './timeline-row';

/** Finds the pages on the way to `ui.revealed`. Its row then scrolls into view and clears it. For an `observer`. */
export function useReveal(id: string, onFound: (selection: Selection | null) => void): Selection[] {
  const { revealed } = ui;
  const [found, setFound] = useState<{ revealed: CallAddress; route: Selection[] }>();
  const report = useEffectEvent(onFound);

  useEffect(() => {
    if (!revealed) return undefined;
    let isCurrent = true;

    const reveal = async (): Promise<void> => {
      const route = await routeTo(id, revealed).catch((error: unknown) => {
        if (isCurrent) updateUi({ revealed: null });
        throw error;
      });
      if (!isCurrent) return;

      setFound({ revealed, route });
      report(route.at(-1) ?? null);
    };
    attempt(reveal());
    return () => void (isCurrent = false);
  }, [id, revealed]);

  return found && found.revealed === revealed ? found.route : NO_ROUTE;
}

const NO_ROUTE: Selection[] = [];

function routeTo(id: string, { agent, ...own }: CallAddress): Promise<Selection[]> {
  return Promise.all(
    [{ session: id, ...own }, ...(agent ? [agent] : [])].map(async ({ session, step, call }) => ({
      sessionId: session,
      step,
      call,
      page: await engine.call('trajectory.locate', { id: session, step, call }),
    })),
  );
}
