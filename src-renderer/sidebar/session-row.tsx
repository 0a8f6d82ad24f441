import {
  AppWindow,
  Archive,
  ArchiveRestore,
  Download,
  Ellipsis,
  GitBranch,
  Pencil,
  Pin,
  PinOff,
  Trash2,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { ContextMenu } from 'radix-ui';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { SessionEntry } from '../../core/view-models/types';
import { attempt, deleteSession, openSession } from '../app/actions';
import { ui } from '../app/client-state';
import { engine } from '../app/connection';
import { formatMoment, t } from '../app/language';
import {
  EXPORT_FORMATS,
  exportSession,
  OPEN_IN_WINDOW,
  openInWindow,
  toggleArchive,
  togglePin,
} from '../app/session-actions';
import { IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import { Menu, MenuItem, OptionContent, type OptionProps } from '../controls/menu';
import { StatusIcon, toneOf } from '../controls/status-icon';

export const SessionRow = observer(function SessionRow({ entry }: { entry: SessionEntry }): ReactElement {
  const [isRenaming, setRenaming] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const { id, status, isPinned, isArchived } = entry;
  const title = entry.title || t('sidebar.untitled');
  const question = entry.hasQuestion ? t('question.badge') : undefined;

  if (isRenaming) {
    const finish = (name: string): void => {
      setRenaming(false);
      // Enter and Escape leave the focus nowhere. A click has put it where the user wants it.
      requestAnimationFrame(() => document.activeElement === document.body && opener.current?.focus());
      if (name.trim() && name !== entry.title) attempt(engine.call('session.update', { id, title: name }));
    };
    return (
      <li className="session session-renaming">
        <RenameBox title={entry.title} onFinish={finish} />
      </li>
    );
  }

  const actions: OptionProps[] = [
    { icon: AppWindow, label: t(OPEN_IN_WINDOW), onSelect: () => openInWindow(id) },
    { icon: Pencil, label: t('action.rename'), onSelect: () => setRenaming(true) },
    {
      icon: isPinned ? PinOff : Pin,
      label: t(isPinned ? 'sidebar.unpin' : 'sidebar.pin'),
      onSelect: () => togglePin(id),
    },
    {
      icon: isArchived ? ArchiveRestore : Archive,
      label: t(isArchived ? 'sidebar.unarchive' : 'sidebar.archive'),
      onSelect: () => toggleArchive(id),
    },
    ...EXPORT_FORMATS.map((format) => ({
      icon: Download,
      label: t(`export.${format}`),
      onSelect: () => exportSession(id, format),
    })),
    { icon: Trash2, label: t('action.delete'), onSelect: () => attempt(deleteSession(id, title)) },
  ];
  const isUnread = entry.isUnread && ui.openSession !== id;

  return (
    <li className="session">
      <ContextMenu.Root modal={false}>
        <ContextMenu.Trigger asChild>
          <button
            type="button"
            ref={opener}
            className={isUnread ? 'session-open is-unread' : 'session-open'}
            aria-current={ui.openSession === id}
            onClick={() => openSession(id)}
            onDoubleClick={() => setRenaming(true)}
            onKeyDown={(event) => event.key === 'F2' && setRenaming(true)}
          >
            <span className="truncate">{title}</span>
            <small>
              {entry.project !== entry.workspace && <GitBranch aria-label={t('worktree.title')} />}
              {isUnread && (
                // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- a dot drawn in the theme's colour
                <span className="session-unread" role="img" aria-label={t('sidebar.unread')} />
              )}
              {status === 'idle' ? (
                <time>{formatMoment(entry.updatedAt)}</time>
              ) : (
                <StatusIcon status={status} label={question} />
              )}
              {status === 'waiting' && (
                <span className={toneOf(status)} aria-hidden>
                  {question ?? t('status.waiting')}
                </span>
              )}
            </small>
          </button>
        </ContextMenu.Trigger>
        <ContextMenu.Portal>
          <ContextMenu.Content
            className="popup"
            collisionPadding={8}
            onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
          >
            {actions.map((action) => (
              <ContextMenu.Item key={action.label} className="option" onSelect={action.onSelect}>
                <OptionContent {...action} />
              </ContextMenu.Item>
            ))}
          </ContextMenu.Content>
        </ContextMenu.Portal>
      </ContextMenu.Root>

      <Menu
        leavesFocus
        trigger={
          <IconButton icon={Ellipsis} className="session-menu" label={t('sidebar.actions', { title })} />
        }
      >
        {actions.map((action) => (
          <MenuItem key={action.label} {...action} />
        ))}
      </Menu>
    </li>
  );
});

const RenameBox = observer(function RenameBox(props: {
  title: string;
  onFinish: (title: string) => void;
}): ReactElement {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, []);

  // Both keys end in a blur, so that there is one way out.
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (isKey(event, 'Escape')) event.currentTarget.value = props.title;
    if (isKey(event, 'Escape') || isKey(event, 'Enter')) event.currentTarget.blur();
  };

  return (
    <input
      ref={box}
      className="input"
      aria-label={t('sidebar.name')}
      maxLength={200}
      defaultValue={props.title}
      onKeyDown={onKeyDown}
      onBlur={(event) => props.onFinish(event.target.value)}
    />
  );
});
