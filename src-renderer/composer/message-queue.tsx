import './message-queue.css';
import { Clock, CornerDownRight, Pencil, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type KeyboardEvent, type ReactElement } from 'react';
import type { QueuedMessage } from '../../core/view-models/types';
import { attempt, focusComposer } from '../app/actions';
import { setDraft, ui } from '../app/client-state';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { Button, IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import { useUnsavedEdit } from './use-unsaved-edit';

interface Props {
  id: string;
  isWorking: boolean;
}

/** What the user has typed during a turn, and the model has not been given yet. */
export const MessageQueue = observer(function MessageQueue({
  queue,
  ...props
}: Props & { queue: QueuedMessage[] }): ReactElement | null {
  if (queue.length === 0) return null;

  return (
    <ul className="queue" aria-label={t('queue.title')}>
      {queue.map((message) => (
        <Queued key={message.id} message={message} {...props} />
      ))}
    </ul>
  );
});

const Queued = observer(function Queued({
  id,
  isWorking,
  message,
}: Props & { message: QueuedMessage }): ReactElement {
  const [edited, setEdited] = useState<string>();
  const { text, images = [], steers } = message;
  const target = { id, message: message.id };

  // The turn can take the message while it is being edited. The new words then go to the composer.
  useUnsavedEdit(edited === text ? undefined : edited, (unsaved) =>
    setDraft(id, [ui.drafts[id], unsaved].filter(Boolean).join('\n')),
  );

  const close = (): void => {
    setEdited(undefined);
    focusComposer();
  };
  const save = (): void =>
    attempt(engine.call('queue.edit', { ...target, text: edited ?? text }).then(close));

  const onKeyDown = (event: KeyboardEvent): void => {
    const isSave = isKey(event, 'Enter') && !event.shiftKey;
    if (!isSave && !isKey(event, 'Escape')) return;

    event.preventDefault();
    event.stopPropagation();
    (isSave ? save : close)();
  };

  if (edited !== undefined) {
    return (
      <li>
        <textarea
          className="input"
          rows={2}
          ref={focusAtEnd}
          aria-label={t('queue.edit')}
          value={edited}
          onChange={(event) => setEdited(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <Button look="quiet" onClick={close}>
          {t('action.cancel')}
        </Button>
        <Button onClick={save}>{t('queue.save')}</Button>
      </li>
    );
  }

  return (
    <li>
      {steers ? <CornerDownRight className="tone-busy" /> : <Clock className="muted" />}
      <span className="truncate" title={text.slice(0, 1000)}>
        {text.slice(0, 300)}
      </span>
      {images.length > 0 && <small className="muted">{t('queue.images', { count: images.length })}</small>}
      <small className="muted">{t(steers ? 'queue.steering' : 'queue.waiting')}</small>
      {!steers && (
        <Button look="quiet" onClick={() => attempt(engine.call('queue.send', target))}>
          {t(isWorking ? 'queue.steer' : 'action.send')}
        </Button>
      )}
      <IconButton icon={Pencil} label={t('queue.edit')} onClick={() => setEdited(text)} />
      <IconButton
        icon={X}
        label={t('queue.remove')}
        onClick={() => attempt(engine.call('queue.remove', target))}
      />
    </li>
  );
});

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}
