import { app, Menu, shell, type BrowserWindow, type MenuItemConstructorOptions as Item } from 'electron';
import type { Notice } from '../../core/view-models/services';
import type { Say, StringKey } from '../../resources/translations';
import type { MainWindow } from './main-window';

const SEPARATOR: Item = { type: 'separator' };

export function installMenu(main: MainWindow, home: string, say: Say): void {
  const isMac = process.platform === 'darwin';
  const role = (name: Item['role'], key: StringKey): Item => ({ role: name, label: say(key) });
  const action = (
    type: Exclude<Notice['type'], 'open-session'>,
    key: StringKey,
    accelerator?: string,
  ): Item => ({
    id: type,
    label: say(key),
    accelerator,
    click: () => main.show({ type }),
  });

  const about: Item = { label: say('menu.about'), click: () => app.showAboutPanel() };
  const settings = action('settings', 'menu.settings', 'CmdOrCtrl+,');
  const quit = role('quit', 'menu.quit');
  const macMenu = [
    about,
    SEPARATOR,
    settings,
    SEPARATOR,
    role('hide', 'menu.hide'),
    role('hideOthers', 'menu.hideOthers'),
    SEPARATOR,
    quit,
  ];

  const template: Item[] = [
    ...(isMac ? [{ label: 'Cairn', submenu: macMenu }] : []),
    {
      label: say('menu.file'),
      submenu: [
        action('new-session', 'menu.newSession', 'CmdOrCtrl+N'),
        action('choose-folder', 'menu.openFolder', 'CmdOrCtrl+O'),
        action('stop', 'menu.stop', 'CmdOrCtrl+.'),
        SEPARATOR,
        ...(isMac ? [] : [settings, SEPARATOR]),
        role('close', 'menu.close'),
        ...(isMac ? [] : [quit]),
      ],
    },
    {
      label: say('menu.edit'),
      submenu: [role('undo', 'menu.undo'), role('redo', 'menu.redo'), SEPARATOR, ...clipboardItems(say)],
    },
    {
      label: say('menu.view'),
      submenu: [
        action('toggle-sidebar', 'menu.sidebar', 'CmdOrCtrl+B'),
        action('toggle-inspector', 'menu.inspector', 'CmdOrCtrl+J'),
        SEPARATOR,
        role('zoomIn', 'menu.zoomIn'),
        role('zoomOut', 'menu.zoomOut'),
        role('resetZoom', 'menu.resetZoom'),
        SEPARATOR,
        role('togglefullscreen', 'menu.fullScreen'),
        role('reload', 'menu.reload'),
      ],
    },
    ...(isMac ? [{ ...role('window', 'menu.window'), submenu: [role('minimize', 'menu.minimize')] }] : []),
    {
      label: say('menu.help'),
      submenu: [
        action('tour', 'menu.tour'),
        { label: say('menu.dataFolder'), click: () => void shell.openPath(home) },
        ...(isMac ? [] : [about]),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Electron has no context menu of its own, and people paste keys with the mouse. */
export function installContextMenu(window: BrowserWindow, say: Say): void {
  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    const items = clipboardItems(say).filter((item) => isEditable || (selectionText && item.role === 'copy'));
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
}

function clipboardItems(say: Say): Item[] {
  return (['cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({
    role,
    label: say(`menu.${role}`),
  }));
}
