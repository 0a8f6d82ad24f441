import { observer } from 'mobx-react-lite';
import { useContext, type MouseEvent, type ReactElement, type ReactNode } from 'react';
import { OPENABLE } from '../../core/markdown/dialect';
import { fileInAddress, isLocalAddress, type FileName } from '../../core/markdown/file-names';
import type { NamedFile } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { isDark } from '../app/appearance';
import { engine } from '../app/connection';
import { useAnswerTo } from '../app/use-answer-to';
import { showPage } from '../workbench/workbench-state';
import { openInWorkbench, PlaceContext, useNamedFile } from './place';

/** A link to the web, to a local server or to a file. Any other is only its words. */
export function Link({ address, children }: { address: string; children: ReactNode }): ReactNode {
  const place = useContext(PlaceContext);

  if (!OPENABLE.test(address)) {
    const file = fileInAddress(address);
    return file ? <FileLink {...file}>{children}</FileLink> : children;
  }

  const preview = (click: MouseEvent): void => {
    if (!place || !isLocalAddress(address) || click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    showPage(place.session, { url: address });
  };
  return (
    <a href={address} title={address} target="_blank" rel="noreferrer" onClick={preview}>
      {children}
    </a>
  );
}

/** It looks like a link only once there is known to be such a file. */
export function FileLink({ name, line, children }: FileName & { children: ReactNode }): ReactNode {
  const { file } = useNamedFile(name);
  return file ? (
    <ToFile file={file} line={line}>
      {children}
    </ToFile>
  ) : (
    children
  );
}

function ToFile({
  file,
  line,
  children,
}: {
  file: NamedFile;
  line?: number;
  children: ReactNode;
}): ReactElement {
  const place = useContext(PlaceContext);
  const open = (click: MouseEvent): void => {
    click.preventDefault();
    if (place) openInWorkbench(place.session, file.path, line);
  };

  return (
    <a
      href={`#${encodeURI(file.path)}`}
      title={visibleText(file.path)}
      onClick={open}
      onAuxClick={(click) => click.preventDefault()}
    >
      {children}
    </a>
  );
}

interface ImageProps {
  address: string;
  label: string;
  /** Links do not nest. */
  isInLink: boolean;
}

/** An image of the folder shows in place. One from elsewhere is a link, so nothing is fetched without a click. */
export function Image(props: ImageProps): ReactNode {
  const { address, label, isInLink } = props;
  const file = fileInAddress(address);
  if (file) return <FolderImage {...props} label={label || file.name} name={file.name} />;

  const words = label || address;
  return isInLink ? words : <Link address={address}>{words}</Link>;
}

const FolderImage = observer(function FolderImage({
  name,
  label,
  isInLink,
}: ImageProps & FileName): ReactNode {
  const id = useContext(PlaceContext)?.session;
  const { file, isKnown } = useNamedFile(name);

  // Only an SVG takes the theme's colours.
  const wantsDark = /\.svg$/i.test(name) && isDark();
  const { state: picture, isStale } = useAnswerTo(JSON.stringify([id, file, wantsDark]), async () =>
    id && file ? engine.call('reply.image', { id, path: file.path, isDark: wantsDark }) : null,
  );
  if (!file) return isKnown ? label : null;
  if (!picture && isStale) return null;

  const shown = picture ? (
    <img
      className={picture.needsPaper ? 'paper' : undefined}
      src={picture.url}
      width={picture.width}
      alt={label}
      data-source={label}
    />
  ) : (
    label
  );
  return isInLink ? shown : <ToFile file={file}>{shown}</ToFile>;
});
