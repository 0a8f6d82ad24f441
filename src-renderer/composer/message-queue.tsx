import './message-queue.css';
import { Clock, CornerDownRight, Pencil, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { QueuedMessage } from '../../core/view-models/types';
import { withFileNames } from '../../resources/translations/attached-text';
import { attempt, focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { Button, IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import { draftOf, sessionKey, setDraft } from '../drafts/message-drafts';
import { useEdits } from '../drafts/use-draft';

interface Props {
  id: string;
  isWorking: boolean;
}

/** What the user has typed during a turn, and the model has not been given yet. */
export const MessageQueue = observer(function MessageQueue({
  queue,
  ...props
}: Props & { queue: QueuedMessage[] }): ReactElement | null {
  const { id } = props;
  const [edits, change] = useEdits<Record<string, string | undefined>>(sessionKey(id, 'queue'), {});

  // The turn can take a message while it is being edited. The new words then go to the composer.
  useEffect(() => {
    for (const [message, unsaved] of Object.entries(edits)) {
      if (queue.some((queued) => queued.id === message)) continue;
      change({ [message]: undefined });
      setDraft(id, [draftOf(id), unsaved].filter(Boolean).join('\n'));
    }
  });

  if (queue.length === 0) return null;

  return (
    <ul className="queue" aria-label={t('queue.title')}>
      {queue.map((message) => (
        <Queued
          key={message.id}
          message={message}
          unsaved={edits[message.id]}
          onEdit={(text) => change({ [message.id]: text })}
          {...props}
        />
      ))}
    </ul>
  );
});

const Queued = observer(function Queued({
  id,
  isWorking,
  message,
  unsaved,
  onEdit,
}: Props & { message: QueuedMessage; unsaved?: string; onEdit: (text?: string) => void }): ReactElement {
  const [isOpenedHere, setOpenedHere] = useState(false);
  const { text, images = [], steers } = message;
  const waitsFor = steers ? 'queue.steering' : 'queue.waiting';
  const target = { id, message: message.id };

  const edited = unsaved ?? (isOpenedHere ? text : undefined);

  const close = (): void => {
    setOpenedHere(false);
    onEdit(undefined);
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
          ref={isOpenedHere ? focusAtEnd : undefined}
          aria-label={t('queue.edit')}
          value={edited}
          onChange={({ target: { value } }) => onEdit(value === text ? undefined : value)}
          onFocus={() => setOpenedHere(true)}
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
      <span className="truncate" title={withFileNames(text).slice(0, 1000)}>
        {withFileNames(text).slice(0, 300)}
      </span>
      {images.length > 0 && <small className="muted">{t('queue.images', { count: images.length })}</small>}
      <small className="muted">{t(isWorking ? waitsFor : 'queue.held')}</small>
      {!(steers && isWorking) && (
        <Button look="quiet" onClick={() => attempt(engine.call('queue.send', target))}>
          {t(isWorking ? 'queue.steer' : 'action.send')}
        </Button>
      )}
      <IconButton icon={Pencil} label={t('queue.edit')} onClick={() => setOpenedHere(true)} />
      <IconButton
        icon={X}
        label={t('queue.remove')}
        onClick={() => attempt(engine.call('queue.remove', target))}
      />
    </li>
  );
});

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  if (box === document.activeElement) return;
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}
