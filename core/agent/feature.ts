import type { Surface } from '../mirror/protocol';
import type { Model, Reply } from '../model/protocol';
import type { TurnEnd } from '../session/events';
import type { Session } from '../session/session';
import type { Tool } from '../tools/tool';
import type { ToolSet } from '../tools/tool-set';
import type { CallHooks, Maybe } from './call-hooks';
import type { ExtensionAction, ExtensionState } from './extension-state';
import type { SlashCommand } from './slash-command';
import type { Script, Turn } from './turn';
import type { WorkspaceSettings } from './workspace-settings';

/** At every hook, features run in the order of these stages. Within a stage, order only arranges the prompt and lists. */
const STAGES = [
  /** Prepares the workspace before anything reads it. */
  'setUp',
  /** The default. */
  'tools',
  /** After `tools`, so that a plugin's tool never wins a clash of names. */
  'plugins',
  /** Last to wrap a call, so that nothing slow comes between a snapshot and the change. */
  'recording',
  /** Answers in place of the model, or takes its answer. */
  'answer',
  /** Ends a turn before a model is chosen or paid. */
  'limits',
  'routing',
  /** Corrects a reply that is stuck, empty or cut off. */
  'guards',
  /** Adds the user's waiting messages, once the reply stands. */
  'steering',
  /** The user's own hooks see the calls and answers that Cairn has accepted. */
  'hooks',
  /** Checks a goal, once nothing else has sent the answer back. */
  'goals',
  /** Measures the context after everything has been added to it. */
  'compaction',
  /** Hides keys and clips a result after every other feature has written to it. */
  'output',
] as const;

/** What a feature gives the model and the user. */
interface Contributions {
  tools?: readonly Tool[];
  /** `false` withholds a tool, of any feature, from a turn. */
  offers?(turn: Turn, tool: Tool): boolean;
  /** Tools that are loaded on demand. On a clash of names, `tools` win, and then the earlier set. */
  toolSets?(settings: WorkspaceSettings): Promise<ToolSet[]> | ToolSet[];
  /** Slash commands. This must start no process, except to find the command that is `wanted`. */
  commands?(settings: WorkspaceSettings, wanted?: string): Promise<SlashCommand[]> | SlashCommand[];
  /** Parts of the system prompt. They are logged, and asked for again only if the window proves too small. */
  promptSections?(turn: Turn): Promise<string[]> | string[];
  /** Facts that can change, by topic. The prompt keeps their first values, and changes are appended. */
  notes?(turn: Turn): Promise<Record<string, string>> | Record<string, string>;
  /** Its views and commands for windows. Load them with `import()`: `cairn run` never asks for them. */
  surface?(opener?: FileOpener): Promise<Surface>;
}

/** Only a desktop window has one. */
export interface FileOpener {
  /** Opens a document with the system's app, and shows anything that could run in the file manager. */
  openFile(realPath: string): Promise<void>;
  openInEditor(realPath: string, line: number): Promise<void>;
}

interface TurnHooks {
  /** For Continue: a script that resumes the last turn instead of the model. A `UserError` refuses the turn. */
  continues?(turn: Turn): Maybe<Script>;
  /** Throws, before anything is logged, if the turn cannot go ahead. */
  beforeTurn?(turn: Turn): Promise<void> | void;
  /** A user's message is about to be logged, to start a turn or to steer one. A `UserError` refuses it. */
  beforeMessage?(turn: Turn, text: string): Promise<void>;
  /** Runs for every turn that began, however it ended, once its end is in the log. */
  afterTurn?(turn: Turn, end: TurnEnd): Promise<void> | void;
}

/** Hooks around one model request, in the order in which `loop.ts` reaches them. */
interface StepHooks {
  /** May end the turn. `taken` counts the replies of this turn so far, and no failed attempts. */
  beforeStep?(turn: Turn, taken: number): Maybe<TurnEnd>;
  /** Chooses the model for the next step. */
  route?(turn: Turn): Maybe<Model>;
  /** The last chance to change the context, once the step's model and `turn.window` are known. */
  beforeRequest?(turn: Turn): Promise<void> | void;
  /** `true` asks for another step in place of the failed one. */
  onModelError?(turn: Turn, error: unknown): Maybe<true>;
  /** May give another reading of a reply, which is logged in its place. What it throws fails the step. */
  rereadReply?(turn: Turn, reply: Reply): Maybe<Reply>;
  /** May end the turn before the reply's calls run, or ask for another step in their place. `afresh` also resets `taken`. */
  afterReply?(turn: Turn, reply: Reply): Maybe<TurnEnd | 'again' | 'afresh'>;
}

/** For a feature that loads the user's extensions, such as skills or MCP servers. */
interface ExtensionHost {
  /** The state of each extension. With `probes`, it starts those that may be started, to see whether they work. */
  inspect?(settings: WorkspaceSettings, probes: boolean): Promise<ExtensionState[]> | ExtensionState[];
  /** Carries out an action on one of its own extensions, and answers `true`. */
  act?(settings: WorkspaceSettings, on: ExtensionState, action: ExtensionAction): Maybe<true>;
  /** The user has taken back a folder's trust, and its turns have ended. Stops what runs for that folder. */
  afterDistrust?(folder: string): Promise<void> | void;
}

interface Lifecycle {
  /** Runs as the engine starts and when the computer wakes, but only in a host that runs automations. It must not throw. */
  wake?(): void;
  /** Whether it has work planned, so that the app must keep running. It emits on `planEvents` when this changes. */
  hasPlans?(): Promise<boolean> | boolean;
  /** Runs as the engine closes, after every turn has ended. No child may be left when it resolves. */
  close?(): Promise<void>;
  /** A session is about to be rewound. What this returns runs afterwards, in the same hold of the lock. */
  beforeRewind?(session: Session): Maybe<() => Promise<void>>;
  /** A session that has no turn running is about to be deleted. */
  beforeDelete?(sessionId: string): Promise<void>;
}

/**
 * Everything beyond "ask, run, record" is a feature: an object with any of these members. Where a hook
 * returns an answer, the first feature to give one decides.
 */
export interface Feature extends Contributions, TurnHooks, StepHooks, CallHooks, ExtensionHost, Lifecycle {
  stage?: (typeof STAGES)[number];
}

export function sortByStage(features: readonly Feature[]): Feature[] {
  return features.toSorted(
    ({ stage: a = 'tools' }, { stage: b = 'tools' }) => STAGES.indexOf(a) - STAGES.indexOf(b),
  );
}

/** Calls one hook of each feature until one answers. */
export async function firstAnswer<T>(
  features: Feature[],
  ask: (feature: Feature) => Maybe<T>,
): Promise<T | undefined> {
  for (const feature of features) {
    const answer = await ask(feature);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
