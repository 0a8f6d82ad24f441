import './office.css';
import { LetterText } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import { formatBytes, t } from '../../app/language';
import { IconButton } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { Placeholder } from '../../controls/placeholder';
import type { OfficeKind, Report, Selected } from '../../office-frame/messages';
import type { Passage, ViewerProps } from '../viewer-table';
import { DocumentText } from './document-text';
import { kindOf, openOffice, type OfficeFrame } from './open-office';
import { Foot, Pager, placeOf, Zoom } from './viewer-controls';

/** It is drawn from the window's own memory. */
const MAX_DRAWN_BYTES = 32 * 1024 * 1024;

export const OfficeViewer = observer(function OfficeViewer(props: ViewerProps): ReactElement {
  const { size, stamp } = props.file;
  const [failedStamp, setFailedStamp] = useState<string>();
  const [isText, setIsText] = useState(false);

  if (size > MAX_DRAWN_BYTES || failedStamp === stamp) return <DocumentText {...props} />;

  const toggle = (
    <IconButton
      icon={LetterText}
      label={t('documents.asText')}
      aria-pressed={isText}
      onClick={() => setIsText(!isText)}
    />
  );
  if (isText) return <DocumentText {...props} toggle={toggle} />;
  return <Drawn {...props} toggle={toggle} onFailure={() => setFailedStamp(stamp)} />;
});

const Drawn = observer(function Drawn(
  props: ViewerProps & { toggle: ReactElement; onFailure: () => void },
): ReactElement {
  const { file, onSelect, onFailure } = props;
  const kind = kindOf(file.name);
  const holder = useRef<HTMLDivElement>(null);
  const frame = useRef<OfficeFrame>(undefined);
  const [at, setAt] = useState({ index: 0, count: 0 });
  const [state, setState] = useState<'loading' | 'shown' | 'partial'>('loading');
  const [zoom, setZoom] = useState(1);

  const onReport = useEffectEvent((report: Report) => {
    if (report.type === 'at') setAt({ index: Number(report.index), count: Number(report.count) });
    else if (report.type === 'selected') onSelect(passageOf(kind, report.selected));
    else if (report.type === 'failed') onFailure();
    else setState((earlier) => (report.type === 'partial' || earlier === 'partial' ? 'partial' : 'shown'));
  });

  // A new version opens where the reader was.
  const open = useEffectEvent((parent: HTMLElement) => openOffice(parent, file, at.index, onReport));
  useEffect(() => {
    if (!holder.current) return undefined;
    const opened = (frame.current = open(holder.current));
    opened.sent.catch(() => frame.current === opened && onReport({ type: 'failed' }));

    return () => {
      frame.current = undefined;
      opened.close();
      onSelect(undefined);
      setState('loading');
      setZoom(1);
    };
  }, [file.stamp, onSelect]);

  const zoomTo = (factor: number): void => {
    frame.current?.send({ type: 'zoom', factor: factor / zoom });
    setZoom(factor);
  };

  return (
    <>
      {state === 'partial' && <Callout tone="info" text={t('documents.partlyDrawn')} />}
      <div className="viewer-office" data-kind={kind} aria-busy={state === 'loading'}>
        <div ref={holder} />
        {state === 'loading' && <Placeholder view={{}} />}
      </div>
      <Foot facts={[formatBytes(file.size)]}>
        {props.toggle}
        <Zoom factor={zoom} onZoom={zoomTo} />
        {kind !== 'xlsx' && at.count > 0 && (
          <Pager
            label={t(kind === 'pptx' ? 'documents.slide' : 'viewer.page')}
            {...at}
            onGo={(index) => frame.current?.send({ type: 'go', index })}
          />
        )}
      </Foot>
    </>
  );
});

function passageOf(kind: OfficeKind, selected: Selected | undefined): (() => Passage) | undefined {
  if (typeof selected?.text !== 'string' || selected.text.trim() === '') return undefined;
  const { text, from, to, sheet, isCut } = selected;

  return () => ({
    text: isCut ? text + t('quoted.cut') : text,
    place:
      kind === 'xlsx'
        ? `${sheet}!${from === to ? from : `${from}:${to}`}`
        : placeOf(kind === 'pptx' ? 'slide' : 'page', from, to),
  });
}
