import { File, Paperclip, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, type ChangeEvent, type ReactElement } from 'react';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { attachmentsOf, setAttachments, type Attachment } from '../drafts/message-drafts';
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
  return (
    <AttachmentList
      attached={attachmentsOf(sessionId)}
      onChange={(kept) => setAttachments(sessionId, kept)}
    />
  );
});

export const AttachmentList = observer(function AttachmentList(props: {
  attached: Attachment[];
  onChange: (kept: Attachment[]) => void;
}): ReactElement | null {
  const { attached, onChange } = props;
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
            <FileChip name={attachment.name} />
          )}
          <IconButton
            look="plain"
            icon={X}
            label={t('attach.remove', { name: attachment.name })}
            onClick={() => onChange(attached.filter((other) => other !== attachment))}
          />
        </li>
      ))}
    </ul>
  );
});

export function FileChip({ name }: { name: string }): ReactElement {
  return (
    <span className="attachment-file" title={name}>
      <File className="muted" />
      <span className="truncate">{name}</span>
    </span>
  );
}
