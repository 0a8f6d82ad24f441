import { resolve } from 'node:path';
import type { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import type { Environment } from '../config/home';
import type { LoadedConfig } from '../config/layers';
import type { KnownKeys } from '../config/secret-variables';
import type { Config } from '../config/schema';
import { DocumentError } from '../documents/document-error';
import type { Problem } from '../errors/user-error';
import { expandHome } from '../files/expand-home';
import { fromGitBash } from '../files/git-bash-path';
import type { Image } from '../model/protocol';
import type { Effects } from '../permissions/effects';
import type { Card, Progress } from '../session/events';
import type { Session } from '../session/session';
import type { FileDiff } from '../workspace/file-diff';
import type { Confine } from '../sandbox/sandbox';
import type { ToolRegistry } from './registry';

/** The gate for hosts, for a tool that reaches them by other means than `fetch`. */
export interface HostAccess {
  /** Asks the user if need be: once for a host, and a few times at most for a call. */
  allows: (host: string) => Promise<boolean>;
  /** What the policy says now. Nobody is asked. */
  decisionOn(host: string): Promise<'allow' | 'ask' | 'deny'>;
  /** Whether the call waits for the user, which is no time to count against a limit. */
  isAsking(): boolean;
}

export interface ToolContext {
  session: Session;
  /** The turn, step and call, for an event that the tool appends. */
  ids: { turn: number; step: number; call: string };
  workspace: string;
  /** Cairn's own folder. */
  home: string;
  /** The settings that the turn began with. */
  settings: Pick<LoadedConfig, 'config' | 'extensions'> & { folder: string | null; keys?: KnownKeys };
  /** The environment for child processes, with keys removed. */
  env: Environment;
  /** How many bytes of output reach the model. The middle of more is left to a file, so a tool that can page should. */
  outputLimit: number;
  /** Set where a program reads the result, so that nothing may be paged, numbered or left out for a model's sake. */
  wantsWhole?: boolean;
  /** Masks API keys, for text that is saved anywhere but in a result. */
  hideKeys: (text: string) => string;
  /** Set when the gate has let a command through on the condition that it runs inside the sandbox. */
  confine?: Confine;
  /** The only way for a tool to fetch: each host passes the gate, also one that a redirect leads to. */
  fetch: typeof fetch;
  hosts: HostAccess;
  signal: AbortSignal;
  /** Whether nobody may be there, so that a question must expire. */
  isUnattended?: boolean;
  /** Shows on the call's line how far it has got. It may be called at any rate. */
  progress: (progress: Progress) => void;
  /** The tools of this turn. */
  tools: ToolRegistry;
  /** Whether a file that a search came upon could be read without asking. */
  mayRead: (realPath: string) => boolean;
  /** Whether a file that the gate never saw, such as a picture that some Markdown names, may go into a document. */
  mayEmbed(realPath: string): boolean;
  /** Whether it may at least be named, which only a deny rule forbids. */
  mayList(realPath: string): boolean;
  /** Whether a link that a search came upon may be followed there. */
  isInWorkingFolders(realPath: string): boolean;
}

export interface ToolResult {
  output: string;
  /** Set when the call ran and went badly, as a failing command does. */
  isError?: boolean;
  /** Set when the user stopped this call alone, and the turn goes on. */
  isStopped?: boolean;
  /** Of a command that ran to its own end. */
  exitCode?: number;
  /** Of an earlier command in the last pipe, whose failure the exit code hides. */
  pipeCode?: number;
  diff?: FileDiff;
  /** For the model to look at. Save them with `storeImages`. */
  images?: Image[];
  /** By real path, a hash of each file as the model now knows it. The session keeps these as `seenFiles`. */
  seen?: Record<string, string>;
  /** Set for what the model must not lose to a compaction, such as a skill or the user's answer. */
  isKept?: boolean;
  /** For a reader that `wantsWhole`, and never logged: the result as JSON data, whether part is missing, and why it failed. */
  data?: unknown;
  isCut?: boolean;
  problem?: Problem;
}

export interface Preview {
  /** Exactly what is asked for, where the things that it touches do not say so. */
  detail?: string;
  diff?: FileDiff;
  /** What would happen, a line each, for someone who reads neither diffs nor shell. */
  summary?: Phrase[];
  /** Set if the file does not exist yet. */
  isNew?: boolean;
  /** Identifies the content that the diff was made from. If it has changed after an approval, the call does not run. */
  basis: string;
  /** For a call on several files: what it would do to each, which the user is shown in its place. */
  parts?: PreviewPart[];
}

export interface PreviewPart extends Preview {
  card: Pick<Card, 'label' | 'view' | 'subject'>;
  /** The real paths that it touches. */
  paths: string[];
}

/** One file's share of a call, as the call of another tool. */
export interface CallPart {
  tool: Tool;
  args: object;
  /** Set if the file leaves its place, to the name of the tool that does that. */
  leavesBy?: string;
}

/** By real path, each file as the edits that were previewed so far would leave it, with its entry in `seenFiles`. */
export type Drafts = Map<string, { bytes: Buffer; seen: string }>;

/** What a call that ran was for, where the loop guards must know more than its effects. */
export type Activity =
  /** `found` is each hit: a line, a path or an address. */
  | { kind: 'search' | 'webSearch'; found: string[] }
  /** `on` is what it looks at after waiting, if anything. How long it waits is no part of that. */
  | { kind: 'wait'; on: string };

/** Gives a path as it is spelled on disk. */
export type Respell = (path: string) => Promise<string>;

export interface Tool<Args = unknown> {
  name: string;
  description: string;
  schema: z.ZodType<Args>;
  /** For a tool from outside: the JSON Schema that the model is shown, and that `schema` checks. */
  parameters?: Record<string, unknown>;
  /** An everyday tool is listed in each request. The others are found through `tool_search`. */
  isListed?: boolean;
  /** Without what it needs, a tool is neither listed nor found. A list that a session has logged stays as it is. */
  isSetUp?(config: Config, session: Session): boolean;
  /** The tool in whose place it is listed, for models whose profile names it. Any model may call either. */
  replaces?: string;
  /** Whether it may run beside its neighbours. */
  isParallel?: boolean;
  /** Set for a tool that edits files, and whose preview heeds `drafts`. A step's edits are one question. */
  isEdit?: boolean;
  /** Whether running it twice is harmless, so that a passing fault can be tried again. */
  isRetryable?: boolean;
  /** Set for a tool that speaks to the user or starts subagents. No subagent gets it. */
  isRootOnly?: boolean;
  /** Set for a tool that changes what later turns or sessions find, outside the folder. No attempt gets it. */
  isLasting?: boolean;

  label?: Phrase;
  view?: Card['view'];
  deed?: Card['deed'];
  /** The one argument that tells calls apart: a path, a pattern, a command. */
  subject?(args: Args, workspace: string, session: Session): string;
  /** The argument, if any, in which the model tells the user what the call is for. It has no effect. */
  purposeArgument?: string;

  /** Passes each path among the arguments through `respell`, before hooks and the gate see the call. */
  respell?(args: Args, respell: Respell): Promise<Args>;
  /** A tool that leaves this out asks every time, and is denied in plan mode. */
  effects?(args: Args, workspace: string, session: Session, config: Config): Effects;
  activity?(args: Args, output: string): Activity | undefined;
  /** For a call on several files, so that hooks see each one. */
  parts?(args: Args): CallPart[];
  /** Shows an approval what would change. It must change nothing itself. */
  preview?(args: Args, context: ToolContext, drafts?: Drafts): Promise<Preview>;
  run(args: Args, context: ToolContext): Promise<ToolResult> | ToolResult;
}

/** An expected failure. The model reads the message, so it says what to do instead. */
export class ToolError extends Error {}

/** Puts a document's path or address before what is wrong with it. Other errors pass through. */
export function aboutDocument(error: unknown, name: string): unknown {
  return error instanceof DocumentError ? new ToolError(`${name} ${error.message}`) : error;
}

/** Infers a tool's argument types from its schema. */
export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool;
}

export function resolvePath(workspace: string, path = '.'): string {
  return resolve(workspace, fromGitBash(expandHome(path)));
}
