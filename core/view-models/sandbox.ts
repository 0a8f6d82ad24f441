import { observable } from 'mobx';
import type { View } from '../mirror/protocol';
import type { SandboxStatus } from '../sandbox/sandbox';
import type { Services } from '../agent/services';

/** Finding out starts a few processes, so this is a view of its own, opened only where it is shown. */
export async function sandboxView({ sandbox }: Services): Promise<View<SandboxStatus>> {
  return { state: observable(await sandbox.status()), close() {} };
}
