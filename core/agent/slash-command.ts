import type { Phrase } from '../../resources/translations';
import type { TurnEnd } from '../session/events';
import type { Turn } from './feature';

interface Described {
  /** In lower case, without the slash. */
  name: string;
  description: Phrase;
  /** A hint at what it takes. */
  argument?: Phrase;
}

/** It stands for a message to the model. */
interface PromptCommand extends Described {
  kind: 'prompt';
  expand(turn: Turn, argument: string): Promise<string> | string;
}

/** It has a turn to itself, in place of the model. */
interface TurnCommand extends Described {
  kind: 'turn';
  run(turn: Turn, argument: string): Promise<TurnEnd>;
}

export type SlashCommand = PromptCommand | TurnCommand;

/** Splits a message such as `/compact the tests`. A path such as `/etc/hosts` is no command. */
export function parseSlash(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\s*\/([\p{L}\p{N}_:.-]+)(?:\s+([^]*))?$/u.exec(text) ?? [];
  return name ? { name: name.toLowerCase(), argument: argument.trim() } : undefined;
}
