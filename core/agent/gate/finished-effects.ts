import type { Effects } from '../../permissions/effects';
import type { Tool } from '../../tools/tool';
import type { Turn } from '../turn';

/** The effects of a finished call, or `undefined` if its tool declares none. */
export function finishedEffects(
  { workspace, session, config }: Turn,
  tool: Tool,
  args: unknown,
): Effects | undefined {
  return unlessRefused(() => tool.effects?.(args, workspace, session, config), {});
}

/**
 * Asks a tool about a call that is over. It may throw, as `submit_plan` does once the mode has changed. If
 * it did so at the gate too, the model has been told, and that must not end the turn as well.
 */
export function unlessRefused<T>(ask: () => T, otherwise: T): T {
  try {
    return ask();
  } catch {
    return otherwise;
  }
}
