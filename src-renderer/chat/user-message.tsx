import type { ReactElement } from 'react';
import type { Image } from '../../core/view-models/types';
import { CopyButton } from '../controls/copy-button';
import { StoredImages } from './stored-images';

interface Props {
  sessionId: string;
  text: string;
  images: Image[];
}

export function UserMessage({ sessionId, text, images }: Props): ReactElement {
  return (
    <>
      {images.length > 0 && <StoredImages sessionId={sessionId} images={images} className="user-images" />}
      {text.trim() !== '' && (
        <div className="user-message">
          <CopyButton text={text} />
          <p>{text}</p>
        </div>
      )}
    </>
  );
}
