import type { Language, Phrase } from '../../resources/translations';
import type { Mode } from '../config/schema';
import type { SessionSettings, TurnEnd } from '../session/events';
import type { Session } from '../session/session';
import type { Turn } from './turn';
import type { WorkspaceSettings } from './workspace-settings';

interface Described {
  /** In lower case, without the slash. */
  name: string;
  description: Phrase;
  /** A hint at what it takes. */
  argument?: Phrase;
}

/** It stands for a message to the model. `runCommands` takes shell commands through the gate, and gives their outputs. */
interface PromptCommand extends Described {
  kind: 'prompt';
  expand(
    turn: Turn,
    argument: string,
    runCommands: (lines: string[]) => Promise<string[]>,
  ): Promise<string> | string;
}

/** It has a turn to itself, in place of the model. */
interface TurnCommand extends Described {
  kind: 'turn';
  run(turn: Turn, argument: string): Promise<TurnEnd>;
}

/** It is done at once, also during a turn, and is no part of the conversation. */
export interface ActionCommand extends Described {
  kind: 'action';
  /** Where it takes one of a few words: each, with what it means. */
  choices?: Record<string, Phrase>;
  needsArgument?: boolean;
  needsSession?: boolean;
  /** It leads to other folders or other people's sessions, so a confined caller is refused. */
  reachesOut?: boolean;
  /** It leaves its host a file to save, which a confined caller cannot take. */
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

/** What starts a row where a tone cannot be a colour. */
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

/** What an action leaves to its host. */
export interface Outcome {
  /** A host that has this screen shows it, and any other shows the report. */
  show?: Screen;
  report?: Report;
  /** One line that says what was done. */
  said?: string;
  /** The host keeps these for a session that is yet to start. One that exists has been changed already. */
  choose?: Partial<Pick<SessionSettings, 'workspace' | 'mode' | 'model' | 'effort'>>;
  /** The session to go to, or `null` for a new one. */
  open?: string | null;
  exportAs?: 'markdown' | 'html' | 'jsonl';
  /** A message to send now. */
  send?: string;
}

/** Splits a message such as `/compact the tests`. A path such as `/etc/hosts` is no command. */
export function parseSlash(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\s*\/([\p{L}\p{N}_:.-]+)(?:\s+([^]*))?$/u.exec(text) ?? [];
  return name ? { name: name.toLowerCase(), argument: argument.trim() } : undefined;
}
