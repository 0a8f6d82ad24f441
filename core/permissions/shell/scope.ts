import type { Concern, Touch } from '../effects';
import type { Policy } from '../policy';
import type { Syntax } from './parser';

/** One argument, as the program would get it. */
export interface Word {
  text: string;
  /** If not, it depends on a variable or on a command's output, and `text` is our best guess. */
  isKnown: boolean;
  /** The glob that gave it. */
  glob?: string;
  /** It may become several words, or none. */
  maySplit?: boolean;
  isDownloaded?: boolean;
  /** It stands for every path that `find` gives from there. */
  found?: Found;
}

export interface Found {
  roots: Word[];
  /** Whether a file of this name could be among them. */
  includes: (name: string) => boolean;
  /** Whether no test narrows them down. */
  isEverything: boolean;
  /** Whether they are looked for by a name that builds usually leave behind. */
  isCleanUp: boolean;
  /** Whether none has a space or a quote in it. */
  hasPlainNames?: boolean;
}

/** What a command reads from its standard input, or prints. */
export interface Stream {
  /** Set for a pipe, even one of which nothing else is known. */
  isFed?: boolean;
  text?: Word;
  isDownloaded?: boolean;
  found?: Found;
}

/** What is found in one line, and what all of its parts share. */
export interface Analysis {
  policy: Policy;
  touches: Touch[];
  /** How many downloads the line has started so far. */
  downloads: number;
  /** Goes down with each piece of work. At zero the rest of the line is unknown. */
  budget: number;
  /** The real paths that the line's moves so far may have filled. */
  landings: string[];
  /** Set once a git command runs where git's settings name programs that the user has not trusted. */
  hasUntrustedGit?: boolean;
  /** The first hook, setting or flag through which git would start another program. */
  startedByGit?: string;
  /** Set once a glob may match one of them. */
  hasStaleGlob?: boolean;
  /** Analyses statements, and says what they print where that is plain to see. */
  walk(node: Syntax, scope: Scope): Promise<Stream>;
  /** Analyses a script that a command is given as text. */
  walkText(script: string, scope: Scope): Promise<void>;
}

/** The state of the shell at one point of a line. A subshell gets a copy. */
export interface Scope {
  analysis: Analysis;
  /** Every folder that it may be in. With none, it could be anywhere. */
  folders: string[];
  variables: Map<string, Word>;
  input: Stream;
  /** Whether another command reads the output. */
  isPiped?: boolean;
  /** The part of the line that is being looked at. */
  part: string;
  /** Set inside a wrapper, such as `env` or `sh -c`. An allow rule must cover the wrapper itself. */
  isWrapped: boolean;
}

export function subshell(scope: Scope, changes: Partial<Scope> = {}): Scope {
  return { ...scope, variables: new Map(scope.variables), ...changes };
}

export function report(scope: Scope, touch: Touch): void {
  scope.analysis.touches.push({ ...touch, part: scope.part });
}

export function raise(
  scope: Scope,
  level: Concern['level'],
  reason: Concern['reason'],
  discards?: Concern['discards'],
): void {
  // A concern says nothing of what the command changes, which its own touch does.
  const concern = { level, reason, discards };
  report(scope, { kind: 'command', target: scope.part, isIncidental: true, isReadOnly: true, concern });
}

export function known(text: string): Word {
  return { text, isKnown: true };
}

/** A program's name without its folder, in lower case as macOS and Windows would match it. */
export function programOf(word: Word | undefined): string {
  return (word?.text ?? '')
    .replace(/^.*\//s, '')
    .toLowerCase()
    .replace(/\.exe$/, '');
}
