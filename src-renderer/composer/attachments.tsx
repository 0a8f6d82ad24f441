import { File, Paperclip, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, type ChangeEvent, type ReactElement } from 'react';
import { setAttachments, ui } from '../app/client-state';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { attach, isImage, type Place } from './attach-files';

export const AttachButton = observer(function AttachButton({ place }: { place: Place }): ReactElement {
  const input = useRef<HTMLInputElement>(null);

  const onChange = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    attach(place, [...(target.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    target.value = '';
  };

  return (
    <>
      <IconButton icon={Paperclip} label={t('attach.files')} onClick={() => input.current?.click()} />
      <input ref={input} type="file" multiple hidden onChange={onChange} />
    </>
  );
});

export const Attachments = observer(function Attachments({
  sessionId,
}: {
  sessionId: string | null;
}): ReactElement | null {
  const attached = ui.attachments[sessionId ?? ''] ?? [];
  if (attached.length === 0) return null;

  return (
    <ul className="attachments">
      {attached.map((attachment) => (
        <li key={attachment.id}>
          {isImage(attachment) ? (
            <img
              src={`data:${attachment.mediaType};base64,${attachment.data}`}
              alt={attachment.name}
              title={attachment.name}
            />
          ) : (
            <span className="attachment-file" title={attachment.name}>
              <File className="muted" />
              <span className="truncate">{attachment.name}</span>
            </span>
          )}
          <IconButton
            look="plain"
            icon={X}
            label={t('attach.remove', { name: attachment.name })}
            onClick={() =>
              setAttachments(
                sessionId,
                attached.filter((other) => other !== attachment),
              )
            }
          />
        </li>
      ))}
    </ul>
  );
});
