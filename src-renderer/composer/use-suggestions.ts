import { File, Folder, type LucideIcon } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { SlashEntry } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { folderName, say, t } from '../app/language';
import { problemOf } from '../app/use-action';

/** An `@` that starts a word, so not an address's. Chinese needs no space before it, and a quote allows spaces after. */
const MENTION = /(?<![\w.+/@-])@(?:"([^"\n]{0,200})|([^\s"@]{0,200}))$/;

export interface Suggestion {
  label: string;
  argument?: string;
  detail: string;
  icon?: LucideIcon;
  /** What it puts in place of the typed text. */
  text: string;
  /** Set for a command that needs nothing more, which Enter therefore runs. */
  isWhole?: boolean;
}

export interface Suggestions {
  title: string;
  /** Where the typed text starts. It ends at the caret. */
  start: number;
  options: Suggestion[];
  note?: string;
  /** Set while the options are those of an earlier keystroke. */
  isStale?: boolean;
}

export function commandSuggestions(text: string, commands: SlashEntry[]): Suggestions | undefined {
  const [, name, word] = /^\/([\p{L}\p{N}_:.-]*)(?: +(\w*))?$/u.exec(text.toLowerCase()) ?? [];
  if (name === undefined) return undefined;

  const named = (): Suggestion[] =>
    commands
      .filter((command) => command.name.includes(name))
      .sort(
        (a, b) =>
          Number(b.name === name) - Number(a.name === name) || a.name.indexOf(name) - b.name.indexOf(name),
      )
      .map((command) => ({
        label: `/${command.name}`,
        argument: command.argument && !command.choices ? say(command.argument) : undefined,
        detail: say(command.description),
        text: `/${command.name}${command.argument ? ' ' : ''}`,
        isWhole: !command.argument || (!command.needsArgument && !command.choices && command.name === name),
      }));

  const chosen = (start: string): Suggestion[] =>
    Object.entries(commands.find((command) => command.name === name)?.choices ?? {})
      .filter(([choice]) => choice.startsWith(start))
      .map(([label, detail]) => ({ label, detail: say(detail), text: `/${name} ${label}`, isWhole: true }));

  const options = word === undefined ? named() : chosen(word);
  return options.length > 0 ? { title: t('slash.title'), start: 0, options } : undefined;
}

/** `before` is the text up to the caret. */
export function useMentionSuggestions(
  before: string,
  id: string | null,
  folder: string | null,
): Suggestions | undefined {
  const tail = before.slice(-300);
  const match = MENTION.exec(tail);
  const query = match ? (match[1] ?? match[2]) : undefined;

  const [found, setFound] = useState<Pick<Suggestions, 'options' | 'note'> & { query: string }>();
  const hasListed = useRef(false);
  if (query === undefined && found) setFound(undefined);

  useEffect(() => {
    const isFresh = !hasListed.current;
    hasListed.current = query !== undefined;
    if (query === undefined) return undefined;

    let isCurrent = true;
    void lookUp({ id, folder, query, isFresh }).then((result) => isCurrent && setFound({ ...result, query }));
    return () => {
      isCurrent = false;
    };
  }, [id, folder, query]);

  if (!match) return undefined;
  return {
    title: t('mention.title'),
    start: before.length - match[0].length,
    isStale: found?.query !== query,
    ...(found ?? { options: [], note: t('app.loading') }),
  };
}

async function lookUp(wanted: {
  id: string | null;
  folder: string | null;
  query: string;
  isFresh: boolean;
}): Promise<Pick<Suggestions, 'options' | 'note'>> {
  try {
    const { matches, isPartial } = await engine.call('files.search', wanted);
    const options = matches.map(({ path, mention }) => ({
      label: folderName(path),
      detail: path.replace(/\/?[^/]+\/?$/, ''),
      icon: path.endsWith('/') ? Folder : File,
      text: `${mention} `,
    }));

    if (isPartial) return { options, note: t('mention.partial') };
    return options.length > 0
      ? { options }
      : { options, note: t(wanted.folder ? 'mention.none' : 'mention.noFolder') };
  } catch (error) {
    return { options: [], note: say(problemOf(error).message) };
  }
}
