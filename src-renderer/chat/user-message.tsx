import { AppWindow, Ellipsis, GitFork, History, Pencil, RefreshCw } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ChatItem, SessionFrame } from '../../core/view-models/types';
import { splitAttached } from '../../resources/translations/attached-text';
import { splitPageData } from '../../resources/translations/page-data';
import { attempt, focusComposer, showLater } from '../app/actions';
import { watchUser } from '../app/attention';
import { t } from '../app/language';
import { FileChip } from '../composer/attachments';
import { IconButton } from '../controls/button';
import { CopyButton } from '../controls/copy-button';
import { Menu, MenuItem } from '../controls/menu';
import { begin, loadMessage, type GoingBack, type Message } from '../rewind/going-back';
import { MessageEditor } from '../rewind/message-editor';
import { useEditedMessage } from '../rewind/use-edited-message';
import { Disclosure } from './disclosure';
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
  const { images, turn } = message;
  const { text: words, pageData } = splitPageData(message.text);
  const { text, files } = splitAttached(words);
  const draft = useEditedMessage(id, message.id, message.text);
  const [takesFocus, setTakesFocus] = useState(false);
  const isFree = session.status !== 'running' && session.status !== 'waiting' && !session.isReadOnly;

  const goBack = async (purpose: GoingBack['purpose'], edited?: Message): Promise<void> => {
    if (turn === undefined) return;
    const show = showLater();
    const said = edited ?? (await loadMessage(id, message));
    const onDone = edited ? () => draft.finish(edited.text) : draft.drop;
    await begin({ purpose, id, turn, title: session.title, message: said, onDone }, show);
  };

  const edit = async (): Promise<void> => {
    const hasStayed = watchUser();
    const loaded = await loadMessage(id, message);
    setTakesFocus(hasStayed());
    draft.changeImages(() => loaded.images);
    draft.setText(loaded.text);
  };

  if (draft.message && turn !== undefined) {
    return (
      <MessageEditor
        message={draft.message}
        draft={draft}
        takesFocus={takesFocus}
        turns={session.turn - turn + 1}
        canSend={isFree}
        onSend={(edited) => goBack('edit', edited)}
        onCancel={() => {
          draft.drop();
          focusComposer();
        }}
      />
    );
  }

  const hasText = text.trim() !== '';
  return (
    <>
      {images.length > 0 && (
        <StoredImages
          sessionId={id}
          images={images}
          className={pageData ? 'user-images user-element' : 'user-images'}
        />
      )}
      {files.length > 0 && (
        <div className="user-images user-files">
          {files.map(({ hash, name }) => (
            <FileChip key={hash + name} name={name} />
          ))}
        </div>
      )}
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
              <MenuItem icon={Pencil} label={t('rewind.action.edit')} onSelect={() => attempt(edit())} />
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
      {pageData && (
        <div className="user-page-data">
          <Disclosure icon={<AppWindow />} summary={t('preview.pageData')}>
            <pre>{pageData}</pre>
          </Disclosure>
        </div>
      )}
    </>
  );
});
