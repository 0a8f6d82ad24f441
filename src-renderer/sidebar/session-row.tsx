import { Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { SessionEntry } from '../../core/view-models/types';
import { attempt, deleteSession, openSession } from '../app/actions';
import { ui } from '../app/client-state';
import { engine } from '../app/connection';
import { folderName, formatMoment, t } from '../app/language';
import { IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import { Menu, MenuItem } from '../controls/menu';
import { StatusIcon, toneOf } from '../controls/status-icon';

export const SessionRow = observer(function SessionRow({ entry }: { entry: SessionEntry }): ReactElement {
  const [isRenaming, setRenaming] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const { id, status, workspace } = entry;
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

  return (
    <li className="session">
      <button
        type="button"
        ref={opener}
        className="session-open"
        aria-current={ui.openSession === id}
        onClick={() => openSession(id)}
        onDoubleClick={() => setRenaming(true)}
        onKeyDown={(event) => event.key === 'F2' && setRenaming(true)}
      >
        <span className="truncate">{title}</span>
        <small>
          <span className="truncate">{workspace ? folderName(workspace) : t('sidebar.noFolder')}</span>
          {status === 'idle' ? (
            <time>{formatMoment(entry.updatedAt)}</time>
          ) : (
            <span className={`session-status ${toneOf(status)}`}>
              <StatusIcon status={status} label={question} />
              <span aria-hidden>{question ?? t(`status.${status}`)}</span>
            </span>
          )}
        </small>
      </button>

      <Menu
        leavesFocus
        trigger={
          <IconButton icon={Ellipsis} className="session-menu" label={t('sidebar.actions', { title })} />
        }
      >
        <MenuItem icon={Pencil} label={t('action.rename')} onSelect={() => setRenaming(true)} />
        <MenuItem
          icon={Trash2}
          label={t('action.delete')}
          onSelect={() => attempt(deleteSession(id, title))}
        />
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
