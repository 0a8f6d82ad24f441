import {
  clipboard,
  Menu,
  shell,
  type BrowserWindow,
  type ContextMenuParams,
  type MenuItemConstructorOptions as Item,
} from 'electron';
import type { Say } from '../../resources/translations';
import { OPENABLE } from './page-security';

const MAX_SUGGESTIONS = 5;

/** Electron has no context menu of its own. */
export function installContextMenu(window: BrowserWindow, say: Say): void {
  window.webContents.on('context-menu', (_, place) => {
    const groups = [spellingItems(window, place, say), linkItems(place, say), textItems(place, say)];
    const items = groups.flatMap((group): Item[] =>
      group.length > 0 ? [{ type: 'separator' }, ...group] : [],
    );
    if (items.length > 0) Menu.buildFromTemplate(items.slice(1)).popup({ window });
  });
}

function spellingItems(
  { webContents }: BrowserWindow,
  { misspelledWord, dictionarySuggestions }: ContextMenuParams,
  say: Say,
): Item[] {
  if (!misspelledWord) return [];

  return [
    ...dictionarySuggestions
      .slice(0, MAX_SUGGESTIONS)
      .map((word) => ({ label: word, click: () => webContents.replaceMisspelling(word) })),
    {
      label: say('menu.learnWord'),
      click: () => webContents.session.addWordToSpellCheckerDictionary(misspelledWord),
    },
  ];
}

function linkItems({ linkURL }: ContextMenuParams, say: Say): Item[] {
  if (!OPENABLE.test(linkURL)) return [];

  return [
    { label: say('menu.openLink'), click: () => void shell.openExternal(linkURL) },
    { label: say('menu.copyLink'), click: () => void clipboard.writeText(linkURL) },
  ];
}

function textItems({ isEditable, selectionText, editFlags }: ContextMenuParams, say: Say): Item[] {
  const item = (role: 'cut' | 'copy' | 'paste' | 'selectAll', enabled: boolean): Item => ({
    role,
    enabled,
    label: say(`menu.${role}`),
  });
  if (!isEditable) return selectionText ? [item('copy', true)] : [];

  const { canCut, canCopy, canPaste, canSelectAll } = editFlags;
  return [
    item('cut', canCut),
    item('copy', canCopy),
    item('paste', canPaste),
    item('selectAll', canSelectAll),
  ];
}
