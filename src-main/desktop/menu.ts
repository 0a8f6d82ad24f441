import { app, Menu, shell, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuItem } from '../../core/view-models/palette';
import type { Say, StringKey } from '../../resources/translations';
import type { Windows } from './windows';

const SEPARATOR: Item = { type: 'separator' };

/** The system's own items, around the actions that the page has listed. */
export function installMenu(windows: Windows, home: string, say: Say): void {
  const isMac = process.platform === 'darwin';
  const role = (name: Item['role'], key: StringKey): Item => ({ role: name, label: say(key) });

  // The page takes the keys itself, as it does in a browser.
  const actions = (name: MenuItem['menu']): Item[] =>
    windows.menuItems
      .filter(({ menu }) => menu === name)
      .map(({ id, label, keys }) => ({
        id,
        label,
        accelerator: keys,
        registerAccelerator: false,
        click: () => windows.show({ type: 'action', id }),
      }));

  const about: Item = { label: say('menu.about'), click: () => app.showAboutPanel() };
  const quit: Item = {
    id: 'quit',
    label: say('menu.quit'),
    accelerator: 'CmdOrCtrl+Q',
    click: () => windows.emit('quit'),
  };
  const reload: Item = {
    id: 'reload',
    label: say('menu.reload'),
    accelerator: 'CmdOrCtrl+R',
    click: () => {
      const { front } = windows;
      front?.unlessEditsStay(() => front.window.reload());
    },
  };
  const macMenu = [
    about,
    SEPARATOR,
    ...actions('app'),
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
        ...actions('file'),
        SEPARATOR,
        ...(isMac ? [] : [...actions('app'), SEPARATOR]),
        role('close', 'menu.close'),
        ...(isMac ? [] : [quit]),
      ],
    },
    {
      label: say('menu.edit'),
      submenu: [
        role('undo', 'menu.undo'),
        role('redo', 'menu.redo'),
        SEPARATOR,
        ...clipboardItems(say),
        SEPARATOR,
        ...actions('edit'),
      ],
    },
    {
      label: say('menu.view'),
      submenu: [
        ...actions('view'),
        SEPARATOR,
        role('zoomIn', 'menu.zoomIn'),
        role('zoomOut', 'menu.zoomOut'),
        role('resetZoom', 'menu.resetZoom'),
        SEPARATOR,
        role('togglefullscreen', 'menu.fullScreen'),
        reload,
      ],
    },
    ...(isMac ? [{ ...role('window', 'menu.window'), submenu: [role('minimize', 'menu.minimize')] }] : []),
    {
      label: say('menu.help'),
      submenu: [
        ...actions('help'),
        { label: say('menu.dataFolder'), click: () => void shell.openPath(home) },
        ...(isMac ? [] : [about]),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

function clipboardItems(say: Say): Item[] {
  return (['cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({
    role,
    label: say(`menu.${role}`),
  }));
}
