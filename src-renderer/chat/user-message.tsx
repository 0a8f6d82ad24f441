import { useEffect, useState, type ReactElement } from 'react';
import type { Image } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { CopyButton } from '../controls/copy-button';

interface Props {
  sessionId: string;
  text: string;
  images: Image[];
}

export function UserMessage({ sessionId, text, images }: Props): ReactElement {
  return (
    <>
      {images.length > 0 && (
        <div className="user-images">
          {images.map((image, index) => (
            <StoredImage key={index} sessionId={sessionId} image={image} />
          ))}
        </div>
      )}
      {text.trim() !== '' && (
        <div className="user-message">
          <CopyButton text={text} />
          <p>{text}</p>
        </div>
      )}
    </>
  );
}

/** Shows the image's name until its bytes have come, and for good if they cannot. */
function StoredImage({
  sessionId,
  image: { file, name, mediaType },
}: {
  sessionId: string;
  image: Image;
}): ReactElement {
  const [data, setData] = useState<string>();

  useEffect(() => {
    engine.call('session.image', { id: sessionId, file }).then(setData, () => {});
  }, [sessionId, file]);

  return data ? (
    <img src={`data:${mediaType};base64,${data}`} alt={name} title={name} />
  ) : (
    <span className="truncate">{name}</span>
  );
}
