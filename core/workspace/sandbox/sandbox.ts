import type { Phrase } from '../../../resources/translations';
import type { Environment } from '../../config/home';

/** A program to start. */
export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Environment;
}

/** What one session's commands may do in the sandbox. Every path is a real path. */
export interface Confinement {
  /** Commands of one session share a loopback network, so that one can reach a server that another started. */
  sessionId: string;
  workspace: string;
  /** Cairn's home. It is unreadable, except for the workspace and the folders that a launch names. */
  home: string;
  /** Whether the policy keeps a file or folder from being read unasked: a secret, or one that a rule names. */
  isHidden(path: string): boolean;
  /** Whether it keeps one from being written unasked, although it is in the workspace: agent configuration, or one that a rule names. */
  isProtected(path: string): boolean;
  /** Says whether a host may be contacted. It may ask the user, and so take minutes. */
  allowsHost(host: string): Promise<boolean>;
}

/** The same launch, made to run inside the sandbox. */
export interface Confined extends Launch {
  /** Call this when the process has ended. It gives the hosts that were refused. */
  release(): Promise<string[]>;
}

/** `folders` are Cairn's own that this launch must reach: where it saves its state, and where output is kept. */
export type Confine = (
  launch: Launch,
  folders: { writable?: string[]; readable?: string[] },
) => Promise<Confined>;

export type SandboxStatus = { isAvailable: true } | { isAvailable: false; reason: Phrase };

/** The operating system's sandbox for commands. One serves a whole engine. */
export class Sandbox {
  constructor(readonly env: Environment) {}

  /** Found out once, by really trying it. */
  async status(): Promise<SandboxStatus> {
    return { isAvailable: false, reason: { key: 'reason.noSandbox' } };
  }

  async confine(_confinement: Confinement, ..._launch: Parameters<Confine>): Promise<Confined> {
    throw new Error('There is no sandbox');
  }

  async close(): Promise<void> {}
}
