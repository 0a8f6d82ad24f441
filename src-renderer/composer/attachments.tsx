import { ImagePlus, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, type ChangeEvent, type ReactElement } from 'react';
import { attempt, showToast } from '../app/actions';
import { setAttachments, ui } from '../app/client-state';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { readImage } from './read-image';

/** The engine's limit for one message. */
const MAX_IMAGES = 10;

export function attach(sessionId: string | null, files: File[]): void {
  const add = async (): Promise<void> => {
    for (const file of files) {
      const image = await readImage(file);
      const attached = ui.attachments[sessionId ?? ''] ?? [];

      if (attached.length >= MAX_IMAGES)
        return showToast({ text: t('image.tooMany', { count: MAX_IMAGES }), isError: true });
      if (image) setAttachments(sessionId, [...attached, image]);
      else showToast({ text: t('image.notAnImage', { name: file.name }), isError: true });
    }
  };
  attempt(add());
}

export const AttachButton = observer(function AttachButton({
  sessionId,
}: {
  sessionId: string | null;
}): ReactElement {
  const input = useRef<HTMLInputElement>(null);

  const onChange = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    attach(sessionId, [...(target.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    target.value = '';
  };

  return (
    <>
      <IconButton icon={ImagePlus} label={t('attach.add')} onClick={() => input.current?.click()} />
      <input ref={input} type="file" accept="image/*" multiple hidden onChange={onChange} />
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
      {attached.map(({ id, name, mediaType, data }) => (
        <li key={id}>
          <img src={`data:${mediaType};base64,${data}`} alt={name} title={name} />
          <IconButton
            look="plain"
            icon={X}
            label={t('attach.remove', { name })}
            onClick={() =>
              setAttachments(
                sessionId,
                attached.filter((other) => other.id !== id),
              )
            }
          />
        </li>
      ))}
    </ul>
  );
});
