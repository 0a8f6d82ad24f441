import { Ellipsis, GitFork, History, Pencil, RefreshCw } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ChatItem, SessionFrame } from '../../core/view-models/types';
import { attempt, focusComposer } from '../app/actions';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { CopyButton } from '../controls/copy-button';
import { Menu, MenuItem } from '../controls/menu';
import { begin, loadMessage, type GoingBack, type Message } from '../rewind/going-back';
import { MessageEditor } from '../rewind/message-editor';
import { StoredImages } from './stored-images';

interface Props {
  sessionId: string;
  message: Extract<ChatItem, { kind: 'user' }>;
  session: SessionFrame;
}

export const UserMessage = observer(function UserMessage({
  sessionId: id,
  message,
  session,
}: Props): ReactElement {
  const { text, images, turn } = message;
  const [editing, setEditing] = useState<Message | null>(null);
  const isFree = session.status !== 'running' && session.status !== 'waiting' && !session.isReadOnly;

  const goBack = async (purpose: GoingBack['purpose'], edited?: Message): Promise<void> => {
    if (turn === undefined) return;
    const said = edited ?? (await loadMessage(id, message));
    await begin({ purpose, id, turn, title: session.title, message: said, onDone: () => setEditing(null) });
  };

  if (editing && turn !== undefined) {
    return (
      <MessageEditor
        initial={editing}
        turns={session.turn - turn + 1}
        canSend={isFree}
        onSend={(edited) => goBack('edit', edited)}
        onCancel={() => {
          setEditing(null);
          focusComposer();
        }}
      />
    );
  }

  const hasText = text.trim() !== '';
  return (
    <>
      {images.length > 0 && <StoredImages sessionId={id} images={images} className="user-images" />}
      <div className="user-message">
        <div className="message-actions">
          {hasText && <CopyButton text={text} />}
          {turn !== undefined && isFree && (
            <IconButton
              icon={History}
              label={t('rewind.action.rewind')}
              onClick={() => attempt(goBack('rewind'))}
            />
          )}
          {turn !== undefined && isFree && !session.isTour && turn > session.workflowTurn && (
            <Menu leavesFocus trigger={<IconButton icon={Ellipsis} label={t('rewind.actions')} />}>
              <MenuItem
                icon={Pencil}
                label={t('rewind.action.edit')}
                onSelect={() => attempt(loadMessage(id, message).then(setEditing))}
              />
              <MenuItem
                icon={RefreshCw}
                label={t('rewind.action.regenerate')}
                onSelect={() => attempt(goBack('regenerate'))}
              />
              <MenuItem
                icon={GitFork}
                label={t('rewind.action.fork')}
                onSelect={() => attempt(goBack('fork'))}
              />
            </Menu>
          )}
        </div>
        {hasText && <p>{text}</p>}
      </div>
    </>
  );
});
