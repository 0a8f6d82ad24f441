import { ImagePlus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useLayoutEffect, useRef, type ClipboardEvent, type KeyboardEvent, type ReactElement } from 'react';
import { attempt, showToast } from '../app/actions';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { AttachmentList } from '../composer/attachments';
import { readImage } from '../composer/read-image';
import { Button, IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { isKey } from '../controls/field';
import { LEAVE_END } from '../controls/use-follow';
import type { Message } from './going-back';
import type { EditedMessage } from './use-edited-message';

const MAX_ROWS = 12;

interface Props {
  message: Message;
  draft: EditedMessage;
  /** One that comes back with its session leaves the keyboard where it is. */
  takesFocus: boolean;
  /** How many turns sending would take out of the conversation. */
  turns: number;
  canSend: boolean;
  onSend: (message: Message) => Promise<void>;
  onCancel: () => void;
}

export const MessageEditor = observer(function MessageEditor(props: Props): ReactElement {
  const { message, draft, takesFocus, turns, onSend, onCancel } = props;
  const { text, images } = message;
  const action = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    if (!takesFocus) return;

    // A chat that followed its end would push the editor out of sight.
    box.current?.dispatchEvent(new Event(LEAVE_END, { bubbles: true }));
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, [takesFocus]);

  const canSend = props.canSend && !action.isBusy && (text.trim() !== '' || images.length > 0);
  const send = (): void => action.run(() => onSend({ text, images }));

  const add = async (files: File[]): Promise<void> => {
    for (const file of files) {
      const image = await readImage(file);
      if (image) draft.changeImages((earlier) => [...earlier, image]);
      else showToast({ text: t('image.notAnImage', { name: file.name }), isError: true });
    }
  };
  const onPaste = ({ clipboardData }: ClipboardEvent): void => {
    if (!clipboardData.getData('text')) attempt(add([...clipboardData.files]));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isEnter = isKey(event, 'Enter') && !event.shiftKey;
    if (isEnter || isKey(event, 'Escape')) event.preventDefault();
    if (isEnter && canSend) send();
    if (isKey(event, 'Escape')) onCancel();
  };

  return (
    <div className="message-editor">
      <AttachmentList attached={images} onChange={(kept) => draft.changeImages(() => kept)} />
      <textarea
        ref={box}
        rows={Math.min(MAX_ROWS, text.split('\n').length + 1)}
        aria-label={t('rewind.editLabel')}
        value={text}
        onChange={(event) => draft.setText(event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      {action.problem && <ProblemCard problem={action.problem} />}

      <div className="message-editor-bar">
        <IconButton icon={ImagePlus} label={t('attach.images')} onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ target }) => {
            attempt(add([...(target.files ?? [])]));
            target.value = '';
          }}
        />
        <span>{t('rewind.turns', { count: turns })}</span>
        <Button onClick={onCancel}>{t('action.cancel')}</Button>
        <Button look="primary" disabled={!canSend} onClick={send}>
          {t('rewind.confirm.edit')}
        </Button>
      </div>
    </div>
  );
});
