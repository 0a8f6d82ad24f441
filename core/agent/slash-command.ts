import type { Language, Phrase } from '../../resources/translations';
import type { Mode } from '../config/schema';
import type { SessionSettings, TurnEnd } from '../session/events';
import type { GoalRequest } from '../session/goal-parts';
import type { Session } from '../session/session';
import type { Turn } from './turn';
import type { WorkspaceSettings } from './workspace-settings';

interface Described {
  /** In lower case, without the slash. */
  name: string;
  description: Phrase;
  /** Describes its argument. */
  argument?: Phrase;
}

export interface InlineCall {
  name: string;
  args: object;
}

/** Takes calls through the gate, and gives their outputs. */
export type RunInline = (calls: InlineCall[]) => Promise<string[]>;

/** Expands to a message for the model. */
interface PromptCommand extends Described {
  kind: 'prompt';
  expand(turn: Turn, argument: string, run: RunInline): Promise<string> | string;
}

/** Runs as a turn of its own, without the model. */
interface TurnCommand extends Described {
  kind: 'turn';
  run(turn: Turn, argument: string): Promise<TurnEnd>;
}

/** Runs at once, even during a turn, and is not part of the conversation. */
export interface ActionCommand extends Described {
  kind: 'action';
  /** The allowed arguments and their meanings, if there are only a few. */
  choices?: Record<string, Phrase>;
  needsArgument?: boolean;
  needsSession?: boolean;
  /** Set if it can reach other folders or sessions. A confined caller, such as a chat service, is refused. */
  reachesOut?: boolean;
  /** Set if it returns a file for the host to save. A confined caller is refused. */
  givesFile?: boolean;
  run(call: ActionCall): Promise<Outcome> | Outcome;
}

export type SlashCommand = PromptCommand | TurnCommand | ActionCommand;

export interface ActionCall {
  settings: WorkspaceSettings;
  /** Before its first message, a session does not exist yet. */
  session: Session | undefined;
  argument: string;
  language: Language;
  /** For a caller that must stay in its own session and folder: the highest mode that it may choose. */
  confinedTo?: Mode;
}

/** Text for a person, already in their language. Nothing in it is markup. */
export interface Report {
  title: string;
  sections: { heading?: string; rows: ReportRow[] }[];
}

export interface ReportRow {
  name: string;
  value?: string;
  notes?: string[];
  tone?: 'good' | 'warn' | 'bad' | 'quiet';
}

/** The sign that shows a row's tone where there is no colour. */
export const TONE_MARKS: Record<NonNullable<ReportRow['tone']>, string> = {
  good: '✓ ',
  warn: '⚠ ',
  bad: '✗ ',
  quiet: '',
};

export type SettingsPage =
  | 'models'
  | 'permissions'
  | 'memory'
  | 'worktrees'
  | 'mcp'
  | 'skills'
  | 'hooks'
  | 'plugins'
  | 'tools';
export type Screen =
  | `settings:${SettingsPage}`
  | 'changes'
  | 'search'
  | 'find'
  | 'rewind'
  | 'model'
  | 'schedules';

/** What the host must show or do after an action. */
export interface Outcome {
  /** A host that has this screen shows it, and any other shows the report. */
  show?: Screen;
  report?: Report;
  /** One line that says what was done. */
  said?: string;
  /** Choices that the host keeps for a session that has not started. An existing session is already updated. */
  choose?: Partial<Pick<SessionSettings, 'workspace' | 'mode' | 'model' | 'effort'>>;
  /** The goal of a session that has not started, which the host gives it with the message to `send`. */
  goal?: GoalRequest;
  /** The session to go to, or `null` for a new one. */
  open?: string | null;
  exportAs?: 'markdown' | 'html' | 'jsonl';
  /** The id of an answer that is still being written. A window shows it as it comes, and other hosts wait with `side.answer`. */
  sideQuestion?: string;
  /** A message to send now. */
  send?: string;
}

/** Splits a message such as `/compact the tests`. A path such as `/etc/hosts` is no command. */
export function parseSlash(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\s*\/([\p{L}\p{N}_:.-]+)(?:\s+([^]*))?$/u.exec(text) ?? [];
  return name ? { name: name.toLowerCase(), argument: argument.trim() } : undefined;
}
