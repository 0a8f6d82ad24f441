import type { Mode } from '../../core/view-models/types';
import { attempt, openSession, openSettings } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import {
  EXPORT_FORMATS,
  exportSession,
  openFind,
  openSessionSearch,
  toggleArchive,
  togglePin,
} from '../app/session-actions';
import { useView } from '../app/use-view';
import { MODES } from './mode-picker';

export interface SlashCommand {
  name: string;
  description: string;
  /** A hint at what it takes. */
  argument?: string;
  /** Where it takes one of a few words: each, with what it means. */
  choices?: Record<string, string>;
  /** What the window does for it, with an argument if it takes one. Without this, it is sent to the engine. */
  run?: (argument: string) => void;
}

/** The engine's commands and the window's own, as far as they apply. The component must be an `observer`. */
export function useSlashCommands(
  id: string | null,
  onMode: (mode: Mode) => void,
  isTour = false,
): SlashCommand[] {
  const ofEngine = (useView('slash', '').state?.commands ?? []).map(({ name, description, argument }) => ({
    name,
    description: say(description),
    argument: argument && say(argument),
  }));

  const chooseModel = (): void => document.getElementById('model-picker')?.click();
  const own: SlashCommand[] = [
    { name: 'new', description: t('slash.new'), run: () => openSession(null) },
    { name: 'mode', description: t('slash.mode'), ...oneOf(MODES, (mode) => t(`mode.${mode}.hint`), onMode) },
    ...(isTour ? [] : [{ name: 'model', description: t('slash.model'), run: chooseModel }]),
    ...(id === null ? [] : sessionCommands(id)),
    { name: 'search', description: t('search.title'), run: openSessionSearch },
    { name: 'settings', description: t('action.openSettings'), run: openSettings },
  ];

  const others = ofEngine.filter(({ name }) => !own.some((command) => command.name === name));
  return id === null || isTour ? own : [...others, ...own];
}

function sessionCommands(id: string): SlashCommand[] {
  const rename = (title: string): void => attempt(engine.call('session.update', { id, title }));
  const formats = oneOf(
    EXPORT_FORMATS,
    (format) => t(`export.${format}`),
    (format) => exportSession(id, format),
  );

  return [
    { name: 'export', description: t('slash.export'), ...formats },
    { name: 'rename', description: t('slash.rename'), argument: t('slash.rename.argument'), run: rename },
    { name: 'pin', description: t('slash.pin'), run: () => togglePin(id) },
    { name: 'archive', description: t('slash.archive'), run: () => toggleArchive(id) },
    { name: 'find', description: t('find.title'), run: openFind },
  ];
}

function oneOf<Word extends string>(
  words: Word[],
  describe: (word: Word) => string,
  run: (word: Word) => void,
): Pick<SlashCommand, 'argument' | 'choices' | 'run'> {
  return {
    argument: words.join(' | '),
    choices: Object.fromEntries(words.map((word) => [word, describe(word)])),
    run: (word) => run(word.toLowerCase() as Word),
  };
}

/** The command that a message calls. Words after one that takes none make it an ordinary message. */
export function parseCommand(
  text: string,
  commands: SlashCommand[],
): { command: SlashCommand; argument: string } | undefined {
  const [, name = '', argument = ''] = /^\/([\w:-]+)(?:\s+([^]*))?$/.exec(text.trim()) ?? [];
  const command = commands.find((each) => each.name === name.toLowerCase());
  return command && (command.argument || !argument) ? { command, argument } : undefined;
}

export function accepts({ argument, choices }: SlashCommand, given: string): boolean {
  return choices ? Object.hasOwn(choices, given.toLowerCase()) : !argument || given !== '';
}
