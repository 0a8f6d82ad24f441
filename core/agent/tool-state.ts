import { isDisabled, type ExtensionState } from './extension-state';
import type { Config } from '../config/schema';

export type Readiness = Pick<ExtensionState, 'status' | 'detail' | 'runs'>;

export function isToolOff(config: Config, name: string): boolean {
  return isDisabled(config, 'tool', name);
}

/** The state of a built-in tool that depends on a program or a key. One that is turned off is not checked. */
export async function toolState(
  config: Config,
  name: string,
  check: () => Promise<Readiness> | Readiness,
): Promise<ExtensionState> {
  if (isToolOff(config, name)) return { kind: 'tool', name, status: 'off', actions: ['enable'] };
  return { kind: 'tool', name, ...(await check()), actions: ['disable'] };
}
