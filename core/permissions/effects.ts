import type { Phrase } from '../../resources/translations';

export interface CommandEffect {
  line: string;
  /** Where it starts. */
  cwd: string;
  /** The call itself names that folder, which is then judged as a `cd` would be. */
  isCwdChosen?: boolean;
  /** Only `bash` is parsed. A line in any other dialect always asks. */
  dialect: 'bash' | 'other';
  /** The model asks to run it outside the sandbox. */
  leavesSandbox?: boolean;
  /** It outlasts its call. */
  isBackground?: boolean;
}

/** What one call would touch. The gate judges this, and never a tool's name. */
export interface Effects {
  reads?: string[];
  writes?: string[];
  /** Files and folders that leave their place, with all that is in them. */
  removes?: string[];
  /** For a call that does the work of several tools: by path, the one whose allow rules cover that write or removal. */
  doneBy?: Record<'writes' | 'removes', Map<string, string>>;
  /** Where those go, for a call that does nothing else and overwrites nothing. */
  moves?: { from: string; to: string }[];
  command?: CommandEffect;
  /** As `hostOf` gives it. */
  host?: string;
  /** What a rule can single out by name, as `Skill(deploy)` and `Agent(explore)` do. */
  names?: string[];
  /** A plan for the user to accept. */
  plan?: string;
  /** The command line of a server that it would start, and that may run the project's code outside the sandbox. */
  starts?: string;
  /** A change that is made elsewhere than in files, as by a POST or a click. A rule names it as `tool(target)`. */
  action?: { target: string; reason: Phrase };
  /** Why the user must be asked each time, in every mode and whatever the rules allow. */
  question?: Phrase;
}

interface Touched {
  target: string;
  /** The part of a command line that it comes from. */
  part?: string;
  /** It comes with a command that is judged itself. So it can make a verdict stricter, but needs no allow rule. */
  isIncidental?: boolean;
}

/** `target` is a real path. */
export interface FileTouch extends Touched {
  kind: 'read' | 'write';
  /** The path as it was given, where a link made it differ from the real one. */
  alias?: string;
  /** The text that is read, if it comes from git and not from the file. */
  version?: string;
  /** A read of names and sizes, and of no content. */
  isListing?: boolean;
  /** A write that deletes or replaces what is there now. */
  destroys?: boolean;
  /** It leaves its place, with all that is in it. */
  isRemoved?: boolean;
  /** The tool whose work this is, where the call does that of several. */
  doneBy?: string;
  /** A command names it as a temporary file, and in the sandbox those are the session's own. */
  isTemporary?: boolean;
}

/** What is wrong with a command, whatever the rules say. */
export interface Concern {
  /**
   * `vague`: its words are not all known, so only the sandbox lets it through. `risky`: it always
   * asks. `unconfinable`: it always asks, and would fail in the sandbox. `blocked`: it never runs.
   */
  level: 'vague' | 'risky' | 'unconfinable' | 'blocked';
  reason: Phrase;
  /** The uncommitted work that a git command would discard. */
  discards?: { folder: string; files: 'changed' | 'untracked' | 'ignored'; paths: string[] };
}

/** `to` is each place where it may end up, of which the first that exists afterwards is the one. */
export interface PlannedMove {
  from: string;
  to: string[];
}

/** One simple command. `target` is its words in plain quoting, which allow rules are matched against. */
export interface CommandTouch extends Touched {
  kind: 'command';
  /** Other ways to write it, for deny and ask rules. */
  spellings?: string[];
  /** The program's plain name and its arguments, in which a deny or ask rule finds flags in any order. */
  words?: string[];
  isReadOnly?: boolean;
  concern?: Concern;
  /** Set if it only makes folders or moves these, and overwrites nothing. */
  moves?: PlannedMove[];
  /** Set for git: the real paths of the folders that it may run in. */
  gitFolders?: string[];
  /** Git would start another program, such as a hook. */
  startsProgram?: boolean;
  /** The pattern of a rule for this command and its like. */
  suggestion?: string;
}

/** One thing that a call touches. */
export type Touch =
  | FileTouch
  | CommandTouch
  | (Touched & { kind: 'host'; isOwnServer?: boolean })
  | (Touched & { kind: 'undeclared' | 'nothing' })
  | (Touched & { kind: 'action'; reason: Phrase })
  /** Something that the call could change and file history could not bring back. */
  | (Touched & { kind: 'loss'; reason: Phrase })
  /** Something that only the user can settle, in any mode: a plan, or a guard that has failed. */
  | (Touched & { kind: 'question'; reason: Phrase });

export function isFileTouch(touch: Touch): touch is FileTouch {
  return touch.kind === 'read' || touch.kind === 'write';
}

export function changesNothing(touch: Touch): boolean {
  if (touch.kind === 'command') return touch.isReadOnly === true;
  return touch.kind === 'read' || touch.kind === 'question' || touch.kind === 'nothing';
}

export function concernOf(touch: Touch): Concern | undefined {
  return touch.kind === 'command' ? touch.concern : undefined;
}
