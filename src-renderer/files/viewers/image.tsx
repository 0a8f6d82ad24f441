import { Scan } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { formatBytes, t } from '../../app/language';
import { useAnswerTo } from '../../app/use-answer-to';
import { IconButton } from '../../controls/button';
import { Placeholder } from '../../controls/placeholder';
import { endingOf, type ViewerProps } from '../viewer-table';
import { readPieces } from './read-range';
import { Foot, Unshown } from './viewer-controls';

const MAX_IMAGE_BYTES = 32 * 1024 * 1024;

/** An SVG too is only ever an `<img>`, in which it runs no script and loads nothing. */
export const ImageViewer = observer(function ImageViewer({ file }: ViewerProps): ReactElement {
  const [isActualSize, setActualSize] = useState(false);
  const [measures, setMeasures] = useState('');
  const [broken, setBroken] = useState<string>();
  const isTooLarge = file.size > MAX_IMAGE_BYTES;

  // The browser tells the other formats apart by their bytes.
  const type = endingOf(file.name) === 'svg' ? 'image/svg+xml' : 'image/png';
  const image = useAnswerTo(file.stamp, async () => ({
    url: isTooLarge ? '' : `data:${type};base64,${(await readPieces(file)).join('')}`,
    stamp: file.stamp,
  }));

  if (isTooLarge) return <Unshown file={file} why="viewer.tooLarge" />;
  if (!image.state) return <Placeholder view={image} />;
  const { url, stamp } = image.state;
  if (broken === stamp) return <Unshown file={file} why="viewer.damaged" />;

  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it can scroll */}
      <div className={`viewer-image ${isActualSize ? '' : 'is-fitted'}`} tabIndex={0}>
        <img
          src={url}
          alt={file.name}
          decoding="async"
          onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
            setMeasures(`${naturalWidth} × ${naturalHeight}`)
          }
          onError={() => setBroken(stamp)}
        />
      </div>
      <Foot facts={[measures, formatBytes(file.size)]}>
        <IconButton
          icon={Scan}
          label={t('viewer.actualSize')}
          aria-pressed={isActualSize}
          onClick={() => setActualSize(!isActualSize)}
        />
      </Foot>
    </>
  );
});
