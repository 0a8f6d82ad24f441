import type { Cache } from './caches';
import type { Launch } from './sandbox';
import type { Rule } from './rules';

/** A launch, and all that the system needs to know to confine it. */
export interface Order {
  launch: Launch;
  rules: Rule[];
  /** The project's own package caches, each in the place of the user's. */
  caches: (Cache & { own: string })[];
  closedPorts?: () => Promise<number[]>;
  /** A folder of this launch's own, which no command can reach. */
  folder: string;
  /** Files of git's that show another text in the sandbox. */
  standIns: { path: string; text: string }[];
}

/** What the running commands of one session share. */
export interface Enclosure {
  /** Where on its loopback a command finds the proxy. */
  readonly proxyPort: number;
  /** False once it has broken down, and must be replaced. */
  readonly isOpen: boolean;
  /** The machine's ports that lead into it. */
  forwardedPorts(): Promise<number[]>;
  wrap(order: Order): Promise<Launch>;
  close(): Promise<void>;
}

/** One operating system's way of confining. */
export interface Backend {
  /** `temp` is the session's temporary folder, which outlasts the enclosure. */
  enclose(temp: string): Promise<Enclosure>;
}
