import { host } from '../app/connection';

/** Only the desktop app's own window is told about remote control. */
export const remote = window.cairnPort && host.subscribe('remote', '').mirrored;

export function hostOf(address: string): string {
  return new URL(address).host;
}
