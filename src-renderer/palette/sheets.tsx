import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { StringKey } from '../../resources/translations';
import { ui } from '../app/client-state';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { QuickOpen } from '../files/quick-open';
import { ACTIONS, openSheet, showSheet } from './action-table';
import { keysOf } from './keys';
import { Palette } from './palette';
import { Keys, Sheet } from './sheet';

/** These belong to the message box, and are not actions. */
const WHILE_TYPING: [StringKey, string][] = [
  ['shortcuts.send', 'Enter'],
  ['shortcuts.newLine', 'Shift+Enter'],
  ['shortcuts.steer', 'Mod+Enter'],
];

export const Sheets = observer(function Sheets(): ReactElement | null {
  const sheet = openSheet.get();
  if (sheet === null) return null;
  if (sheet === 'files') return ui.openSession === null ? null : <QuickOpen id={ui.openSession} />;
  return sheet === 'palette' ? <Palette /> : <Shortcuts />;
});

const Shortcuts = observer(function Shortcuts(): ReactElement {
  const rows = [...ACTIONS.map((action) => [action.label, keysOf(action)] as const), ...WHILE_TYPING];

  return (
    <Sheet label={t('shortcuts.title')}>
      <header>
        <h2 className="spacer">{t('shortcuts.title')}</h2>
        <IconButton icon={X} label={t('action.close')} onClick={() => showSheet(null)} />
      </header>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it can scroll */}
      <dl className="shortcuts" tabIndex={0}>
        {rows.map(
          ([label, keys]) =>
            keys && (
              <div key={label}>
                <dt>{t(label).replace(/…$/, '')}</dt>
                <dd>
                  <Keys keys={keys} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </Sheet>
  );
});
