import { useEffect, useState, type ReactElement } from 'react';
import type { Image } from '../../core/view-models/types';
import { engine } from '../app/connection';

interface Props {
  sessionId: string;
  images: Image[];
  className: string;
}

export function StoredImages({ sessionId, images, className }: Props): ReactElement {
  return (
    <div className={`stored-images ${className}`}>
      {images.map((image, index) => (
        <StoredImage key={index} sessionId={sessionId} image={image} />
      ))}
    </div>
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
