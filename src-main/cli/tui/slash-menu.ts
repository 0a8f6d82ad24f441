import type { SlashEntry } from '../../../core/view-models/slash/slash';
import { inWords } from '../terminal';

export interface Completion {
  /** What the draft becomes. */
  text: string;
  label: string;
  description: string;
  /** Whether it can be sent as it is. */
  isWhole: boolean;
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
  return commands
    .filter(({ name }) => name.includes(typed))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, argument, description, needsArgument }) => ({
      text: `/${name}${argument ? ' ' : ''}`,
      label: `/${name}${argument ? ` ${inWords(argument)}` : ''}`,
      description: inWords(description),
      isWhole: !needsArgument,
    }));
}
