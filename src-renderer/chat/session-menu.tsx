import { AppWindow, Download, Ellipsis, MessageCircleQuestion } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { t } from '../app/language';
import { EXPORT_FORMATS, exportSession, OPEN_IN_WINDOW, openInWindow } from '../app/session-actions';
import { IconButton } from '../controls/button';
import { Menu, MenuItem } from '../controls/menu';
import { openSidePanel } from '../side-questions/side-state';

/** The menu in a session's header. */
export const SessionMenu = observer(function SessionMenu({ id }: { id: string }): ReactElement {
  return (
    <Menu leavesFocus trigger={<IconButton icon={Ellipsis} label={t('window.sessionMenu')} />}>
      <MenuItem icon={MessageCircleQuestion} label={t('side.ask')} onSelect={() => openSidePanel(id)} />
      <MenuItem icon={AppWindow} label={t(OPEN_IN_WINDOW)} onSelect={() => openInWindow(id)} />
      {EXPORT_FORMATS.map((format) => (
        <MenuItem
          key={format}
          icon={Download}
          label={t(`export.${format}`)}
          onSelect={() => exportSession(id, format)}
        />
      ))}
    </Menu>
  );
});
