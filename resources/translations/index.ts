import { answerStrings } from './answers';
import { approvalStrings } from './approvals';
import { catalogStrings } from './catalog';
import { changeStrings } from './changes';
import { attemptStrings } from './attempts';
import { compareWindowStrings } from './compare-window';
import { contextStrings } from './context';
import { dailyStrings } from './daily';
import { gitStrings } from './git';
import { goalStrings } from './goals';
import { guardStrings } from './guards';
import { historyStrings } from './history';
import { memoryStrings } from './memory';
import { importStrings } from './import';
import { storageStrings } from './storage';
import { subagentStrings } from './subagents';
import { desktopStrings } from './desktop';
import { engineStrings } from './engine';
import { interfaceStrings } from './interface';
import { modelStrings } from './model';
import { settingsStrings } from './settings';
import { fileStrings } from './files';
import { filePaneStrings } from './file-pane';
import { replyStrings } from './replies';
import { sideQuestionStrings } from './side-questions';
import { shellStrings } from './shell';
import { sandboxStrings } from './sandbox';
import { permissionStrings } from './permissions';
import { terminalStrings } from './terminal';
import { terminalPaneStrings } from './terminal-pane';
import { tourStrings } from './tour';
import { trustStrings } from './trust';
import { paletteStrings } from './palette';
import { trajectoryStrings } from './trajectory';
import { updateStrings } from './updates';
import { worktreeStrings } from './worktrees';
import { commandStrings } from './commands';
import { extensionStrings } from './extensions';
import { desktopToolStrings } from './desktop-tools';
import { languageServerStrings } from './language-servers';
import { webStrings } from './web';
import { pluginStrings } from './plugins';
import { previewStrings } from './preview';
import { programStrings } from './programs';
import { documentViewStrings } from './document-views';
import { documentStrings } from './documents';
import { pdfStrings } from './pdf';
import { hintStrings } from './hints';
import { hookStrings } from './hooks';
import { otherAgentStrings } from './other-agents';
import { modelCheckStrings } from './model-check';
import { formStrings } from './forms';
import { marketplaceStrings } from './marketplaces';
import { mcpStrings } from './mcp';
import { scheduleStrings } from './schedules';
import { discoveryStrings } from './discovery';
import { workflowStrings } from './workflows';
import { workflowEditorStrings } from './workflow-editor';

import { apiStrings } from './api';
import { remoteStrings } from './remote';
import { tuiStrings } from './tui';
import { acpStrings } from './acp';
import { faultStrings, networkFault } from './faults';
import { channelStrings } from './channels';
import { delegationStrings } from './delegation';

/**
 * Every string that a person reads, as `[English, Chinese]`. `{name}` takes a value, and
 * `{name|one|many}` takes the word that agrees with it. Session logs store the keys that the
 * engine uses, so those are never renamed or removed.
 */
export const strings = {
  ...engineStrings,
  ...faultStrings,
  ...modelStrings,
  ...modelCheckStrings,
  ...catalogStrings,
  ...fileStrings,
  ...filePaneStrings,
  ...replyStrings,
  ...sideQuestionStrings,
  ...shellStrings,
  ...sandboxStrings,
  ...permissionStrings,
  ...contextStrings,
  ...guardStrings,
  ...goalStrings,
  ...historyStrings,
  ...changeStrings,
  ...answerStrings,
  ...compareWindowStrings,
  ...memoryStrings,
  ...subagentStrings,
  ...attemptStrings,
  ...tourStrings,
  ...interfaceStrings,
  ...dailyStrings,
  ...settingsStrings,
  ...approvalStrings,
  ...trustStrings,
  ...desktopStrings,
  ...paletteStrings,
  ...trajectoryStrings,
  ...worktreeStrings,
  ...terminalPaneStrings,
  ...gitStrings,
  ...importStrings,
  ...storageStrings,
  ...mcpStrings,
  ...hookStrings,
  ...otherAgentStrings,
  ...hintStrings,
  ...documentStrings,
  ...documentViewStrings,
  ...pdfStrings,
  ...previewStrings,
  ...programStrings,
  ...pluginStrings,
  ...marketplaceStrings,
  ...formStrings,
  ...webStrings,
  ...languageServerStrings,
  ...desktopToolStrings,
  ...extensionStrings,
  ...commandStrings,
  ...scheduleStrings,
  ...discoveryStrings,
  ...workflowStrings,
  ...workflowEditorStrings,

  ...terminalStrings,
  ...apiStrings,
  ...remoteStrings,
  ...updateStrings,
  ...tuiStrings,
  ...acpStrings,
  ...channelStrings,
  ...delegationStrings,
} satisfies Record<string, readonly [string, string]>;

export type StringKey = keyof typeof strings;
export type Language = 'en' | 'zh';
export type Values = Record<string, string | number>;

/** A message that has no language yet: whoever shows it translates it. */
export interface Phrase {
  key: string;
  values?: Values;
  /** Where `values.detail` is in our own words: its lines, so that they are translated too. */
  details?: Detail[];
}

/** `about` names what the line is about, and goes before it. */
export interface Detail {
  key: string;
  values?: Values;
  about?: string;
  /** The key of a translation of `about`. */
  label?: string;
}

/** Translates into a language that is already chosen. */
export type Say = (key: StringKey, values?: Values) => string;

const table: Record<string, readonly [string, string] | undefined> = strings;

export function phrase(key: StringKey, values?: Values): Phrase {
  return values ? { key, values } : { key };
}

/** Somebody's own words, where a phrase is wanted. */
export function plain(text: string): Phrase {
  return phrase('text.plain', { text });
}

/** A phrase whose `{detail}` is other phrases. It holds their English too, for a reader that knows only values. */
export function detailed(key: StringKey, details: Detail[], values?: Values): Phrase {
  return { key, values: { ...values, detail: detailText('en', details) }, details };
}

function detailText(language: Language, details: Detail[]): string {
  const lineOf = ({ key, values, about, label }: Detail): string => {
    const name = label && Object.hasOwn(table, label) ? translate(language, { key: label }) : about;
    return (name === undefined ? '' : `${name}: `) + translate(language, { key, values });
  };
  return details.map(lineOf).join('\n');
}

export function translate(language: Language, { key, values: given = {}, details: own }: Phrase): string {
  const fault = typeof given.detail === 'string' && networkFault(given.detail);
  const details = own ?? (fault ? [{ key: fault }] : undefined);

  // A newer version may have written a key that this one lacks, and then its English says more.
  const isKnown = details?.every((each) => Object.hasOwn(table, each.key));
  const values = details && isKnown ? { ...given, detail: detailText(language, details) } : given;
  const template = table[key]?.[language === 'zh' ? 1 : 0];
  if (template === undefined) return [key, ...Object.values(values)].join(' ');

  return template.replace(
    /\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g,
    (_, name: string, one?: string, many?: string) => {
      if (one === undefined || many === undefined) return String(values[name] ?? '');
      return values[name] === 1 ? one : many;
    },
  );
}

export function sayIn(language: Language): Say {
  return (key, values) => translate(language, phrase(key, values));
}

/** Picks our language for a locale such as `zh-CN` or `en_GB.UTF-8`. */
export function languageOf(locale: string | undefined): Language {
  return locale?.toLowerCase().startsWith('zh') ? 'zh' : 'en';
}
