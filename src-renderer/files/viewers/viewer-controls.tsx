import { ChevronLeft, ChevronRight, Download, ExternalLink, ZoomIn, ZoomOut } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type ReactNode } from 'react';
import type { StringKey } from '../../../resources/translations';
import { attempt } from '../../app/actions';
import { formatBytes, formatNumber, t } from '../../app/language';
import { settings } from '../../app/use-view';
import { openFile } from '../../code/file-actions';
import { Button, IconButton } from '../../controls/button';
import { isKey } from '../../controls/field';
import type { ShownFile } from '../viewer-table';

/** Says why a file is not shown, and offers it to another app. */
export const Unshown = observer(function Unshown(props: { file: ShownFile; why: StringKey }): ReactElement {
  const { id, name, turn, size } = props.file;
  const isDesktop = settings.state?.isDesktop;

  return (
    <div className="files-note">
      <p>{t(props.why)}</p>
      <small>{formatBytes(size)}</small>
      {!turn && (
        <Button icon={isDesktop ? ExternalLink : Download} onClick={() => attempt(openFile(id, name))}>
          {t(isDesktop ? 'viewer.open' : 'open.download')}
        </Button>
      )}
    </div>
  );
});

/** The row under a viewer: some facts, and then its controls. */
export function Foot({ facts, children }: { facts: (string | false)[]; children?: ReactNode }): ReactElement {
  const text = facts.filter(Boolean).join(' · ');
  return (
    <div className="viewer-foot">
      <span className="truncate spacer" title={text}>
        {text}
      </span>
      {children}
    </div>
  );
}

/** At 1 a page is as wide as the pane. */
const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];

export const Zoom = observer(function Zoom({
  factor,
  onZoom,
}: {
  factor: number;
  onZoom: (factor: number) => void;
}): ReactElement {
  const [smaller, larger] = [-1, 1].map((step) => ZOOMS[ZOOMS.indexOf(factor) + step]);
  return (
    <>
      <IconButton
        icon={ZoomOut}
        label={t('viewer.zoomOut')}
        disabled={!smaller}
        onClick={() => onZoom(smaller ?? factor)}
      />
      <IconButton
        icon={ZoomIn}
        label={t('viewer.zoomIn')}
        disabled={!larger}
        onClick={() => onZoom(larger ?? factor)}
      />
    </>
  );
});

interface PagerProps {
  label: string;
  /** Counts from 0. */
  index: number;
  count: number;
  onGo: (index: number) => void;
}

export const Pager = observer(function Pager({ label, index, count, onGo }: PagerProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const go = (): void => {
    if (Number(typed)) onGo(Math.min(count, Number(typed)) - 1);
    setTyped(undefined);
  };

  return (
    <>
      <IconButton
        icon={ChevronLeft}
        label={t('viewer.previous')}
        disabled={index === 0}
        onClick={() => onGo(index - 1)}
      />
      <input
        className="input"
        aria-label={label}
        inputMode="numeric"
        value={typed ?? index + 1}
        onChange={({ target }) => setTyped(target.value.replace(/\D/g, ''))}
        onKeyDown={(event) => isKey(event, 'Enter') && go()}
        onBlur={go}
      />
      <span>/ {formatNumber(count)}</span>
      <IconButton
        icon={ChevronRight}
        label={t('viewer.next')}
        disabled={index >= count - 1}
        onClick={() => onGo(index + 1)}
      />
    </>
  );
});

export function placeOf(
  unit: 'line' | 'cell' | 'page' | 'slide',
  from: number | string,
  to: number | string,
): string {
  return t(from === to ? `quoted.${unit}` : `quoted.${unit}s`, { from, to });
}
