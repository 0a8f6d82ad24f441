import type { Phrase } from '../../resources/translations';
import type { Environment } from '../config/home';
import { UserError } from '../errors/user-error';
import type { Resolver } from './destination';
import type { Launcher } from './launcher';
import { findToolchains, type Toolchain } from './toolchains';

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
  /** Whose package caches it uses. A worktree shares its project's. */
  project: string;
  /** Other folders that are opened and guarded as the workspace is. */
  folders?: string[];
  /** In a linked worktree, the repository is then only read: a command that can commit can also move the project's branch. */
  sparesRepository?: boolean;
  /** Cairn's home. It is unreadable, except for the workspace and the folders named here or by a launch. */
  home: string;
  /** What the policy lets the session read besides the system, such as a skill's folder. Secrets in it stay hidden. */
  readable?: string[];
  toolchains?: Toolchain[];
  /** Paths that a rule names, which may lie where nothing is scanned. */
  hidden?: string[];
  /** Changes whenever the answers below could. */
  fingerprint: string;
  /** Whether the policy keeps a file or folder from being read unasked: a secret, or one that a rule names. */
  isHidden(path: string, version?: string): boolean;
  /** Whether it could, with other content. */
  mayBeHidden(path: string): boolean;
  /** Whether a text of unknown name has the form of a secret. */
  looksSecret?(text: string): boolean;
  /** Whether a folder holds installed packages. Files are hidden there, but none is kept from being written. */
  isInstalled(folder: string): boolean;
  /** A quick first test for installed software. It passes every name that `isHidden` could hold back. */
  suspects: {
    fingerprint: string;
    in(folder: string): (name: string) => boolean;
    /** Whether a rule could match a file that is anywhere, such as in the system's folders. */
    reachSystem?: boolean;
  };
  /** Whether it keeps one from being written unasked, although it is in the workspace: agent configuration, or one that a rule names. */
  isProtected(path: string): boolean;
  /** Whether a command may not even create it. A new secret, such as a copy of `.env.example`, harms nobody. */
  isControl(path: string): boolean;
  /** Folders of controls that are open for a plugin's state. They cannot be moved, and a new control in one is set aside. */
  stateFolders?: string[];
  /** What must stay as and where it is, because it could not be brought back. */
  readOnly?: string[];
  /** Whether a `.git` may be written, apart from its controls. Without this, none may. */
  opensRepository?(dotGit: string): boolean;
  /**
   * What a command may see of guarded files that git holds. Git needs them to commit, and the gate has judged what
   * it prints. Without this they are hidden, and so is the repository, from which a script could take them.
   */
  runsOnlyGit?: boolean;
  /** Where commands share the machine's loopback: the ports of other programs that they must not reach. */
  closedPorts?: () => Promise<number[]>;
  /** Says whether a host may be contacted. It may ask the user, and so take minutes. */
  allowsHost(host: string): Promise<boolean>;
}

/** The same launch, made to run inside the sandbox. */
export interface Confined extends Launch {
  /** Call this when the process has ended. It gives the hosts that were refused. */
  release(): Promise<string[]>;
  /** After that: the protected files that had appeared, under the names that they were moved to. */
  setAside: string[];
  /** The hidden file for whose sake it cannot read a repository's files, or the `.git` that could not be checked. */
  heldByGit?: string;
}

/** `folders` are Cairn's own that this launch must reach: where it saves its state, and where output is kept. */
export type Confine = (
  launch: Launch,
  folders: { writable?: string[]; readable?: string[] },
) => Promise<Confined>;

export type SandboxStatus = { isAvailable: true } | { isAvailable: false; reason: Phrase };

export interface SandboxOptions {
  /** Finds a host name's addresses. The system's resolver is the default. */
  resolve?: Resolver;
  platform?: NodeJS.Platform;
  /** Adds the PATH of the user's terminal, where the app was started without one. */
  withLoginPath?: (env: Environment) => Promise<Environment>;
}

/** The operating system's sandbox for commands. One serves a whole engine. */
export class Sandbox {
  private launcher?: Promise<Launcher>;
  private outcome?: Promise<SandboxStatus>;
  private found: Partial<Record<'quickly' | 'fully', Promise<Toolchain[]>>> = {};
  private isClosed = false;

  /** `env` is the engine's own. It decides where programs and caches are, which a command must not. */
  constructor(
    readonly env: Environment,
    private readonly options: SandboxOptions = {},
  ) {}

  /** Found out once, by really trying it. */
  status(): Promise<SandboxStatus> {
    this.outcome ??= import('./trial').then(({ trySandbox }) => trySandbox(() => this.start()));
    return this.outcome;
  }

  /** Asking the user's shell for its PATH takes a moment, so that waits until commands may be sandboxed. */
  toolchains(isWanted: boolean): Promise<Toolchain[]> {
    const { env, found } = this;
    const { platform = process.platform, withLoginPath = async () => env } = this.options;
    if (isWanted) found.fully ??= withLoginPath(env).then((full) => findToolchains(full, platform));
    return found.fully ?? (found.quickly ??= findToolchains(env, platform));
  }

  /** The machine's ports that lead to a session's servers in the sandbox. */
  async forwardedPorts(sessionId: string): Promise<number[]> {
    const launcher = await this.launcher?.catch(() => undefined);
    return launcher?.forwardedPorts(sessionId) ?? [];
  }

  async confine(confinement: Confinement, ...launch: Parameters<Confine>): Promise<Confined> {
    const launcher = await this.start();
    return launcher.confine(confinement, ...launch);
  }

  /** Call this after ending the confined processes. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.outcome;

    // A failure to start has gone to whoever asked for the start, and has left nothing to close.
    const launcher = await this.launcher?.catch(() => undefined);
    await launcher?.close();
  }

  private async start(): Promise<Launcher> {
    if (this.isClosed) throw new UserError('sandbox.closed');

    this.launcher ??= import('./launcher').then(({ Launcher }) => Launcher.start(this.env, this.options));
    return this.launcher;
  }
}
