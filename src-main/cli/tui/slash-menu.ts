import { parseSlash } from '../../../core/agent/slash-command';
import type { SlashEntry } from '../../../core/view-models/slash/slash';
import { phrase } from '../../../resources/translations';
import { inWords } from '../terminal';

export interface Completion {
  /** What the draft becomes. */
  text: string;
  label: string;
  description: string;
  /** Whether it can be sent as it is. */
  isWhole: boolean;
}

/** Only a terminal can be left, so the engine has no such commands. One of the user's own keeps its name. */
function leavingCommands(commands: SlashEntry[]): SlashEntry[] {
  return ['exit', 'quit']
    .filter((name) => !commands.some((command) => command.name === name))
    .map((name) => ({ kind: 'action', name, description: phrase('tui.leave') }));
}

export function asksToLeave(text: string, commands: SlashEntry[]): boolean {
  const typed = parseSlash(text);
  return typed?.argument === '' && leavingCommands(commands).some(({ name }) => name === typed.name);
}

/** The commands that a draft could become or, after a command that takes one of a few words, those words. */
export function completionsOf(draft: string, commands: SlashEntry[]): Completion[] {
  const [, typed, word] = /^\/(\S*)(?: +(\S*))?$/.exec(draft.toLowerCase()) ?? [];
  if (typed === undefined) return [];

  if (word !== undefined)
    return Object.entries(commands.find(({ name }) => name === typed)?.choices ?? {})
      .filter(([choice]) => choice.startsWith(word))
      .map(([label, meaning]) => ({
        text: `/${typed} ${label}`,
        label,
        description: inWords(meaning),
        isWhole: true,
      }));

  const rank = ({ name }: SlashEntry): number => Number(name !== typed) + Number(!name.startsWith(typed));
  return [...commands, ...leavingCommands(commands)]
    .filter(({ name }) => name.includes(typed))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, argument, description, needsArgument }) => ({
      text: `/${name}${argument ? ' ' : ''}`,
      label: `/${name}${argument ? ` ${inWords(argument)}` : ''}`,
      description: inWords(description),
      isWhole: !needsArgument,
    }));
}
