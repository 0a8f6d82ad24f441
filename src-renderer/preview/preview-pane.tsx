import './preview.css';
import {
  ArrowLeft,
  ArrowRight,
  Maximize,
  Monitor,
  MousePointerClick,
  RotateCw,
  Smartphone,
} from 'lucide-react';
import { observable, runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { PreviewOffers } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Button, IconButton } from '../controls/button';
import { Menu, MenuItem, Picker } from '../controls/menu';
import { Placeholder } from '../controls/placeholder';
import { TurnPicker } from '../files/turn-picker';
import { showPage, shownPages, type PageAddress } from '../workbench/workbench-state';
import { CommentBox } from './comment-box';
import { ConsoleDrawer } from './console-drawer';
import { Page } from './page';
import { PageList, serverAt } from './page-list';
import { Stage, WIDTHS, type Size } from './stage';

const SIZE_ICONS = { pane: Maximize, phone: Smartphone, desktop: Monitor };
const chosenSize = observable.box<Size>('pane');

/** Each choice of an address starts afresh, and is then kept for as long as it is the session's. */
const pages = new WeakMap<PageAddress, { now: Page; past?: Page }>();

/** The addresses that the pane chose by itself. */
const guesses = new WeakSet<PageAddress>();

/** By session, the folder that it had when its pane last showed. */
const folders = new Map<string, string>();

export const PreviewPane = observer(function PreviewPane({ id }: { id: string }): ReactElement {
  const offers = useView('previewOffers', id);
  const address = shownPages.get(id);
  const guess = offers.state && guessAt(id, offers.state, address);

  useEffect(() => {
    if (!guess) return;
    guesses.add(guess);
    runInAction(() => shownPages.set(id, guess));
  }, [id, guess]);

  // A page of the folder that the session has left is no longer its own.
  const folder = offers.state?.folder;
  useEffect(() => {
    if (!folder) return;
    if (folder !== (folders.get(id) ?? folder)) runInAction(() => shownPages.delete(id));
    folders.set(id, folder);
  }, [id, folder]);

  if (!address) {
    return offers.state && !guess ? (
      <div className="preview-start picker">
        <PageList id={id} offers={offers.state} onChoose={(chosen) => showPage(id, chosen)} />
      </div>
    ) : (
      <Placeholder view={{ failure: offers.failure }} />
    );
  }

  const { now, past } = pagesAt(id, address);
  const turn = 'path' in address ? address.turn : undefined;
  const size = chosenSize.get();

  return (
    <div className="preview">
      <PreviewBar page={now} past={past} turn={turn} offers={offers.state} />
      <div className="preview-stages">
        {past && (
          <Stage key={past.key} page={past} size={size} caption={t('past.afterTurn', { turn: turn ?? 0 })} />
        )}
        <Stage key={now.key} page={now} size={size} caption={past && t('past.today')}>
          <CommentBox page={now} />
        </Stage>
      </div>
      <ConsoleDrawer page={now} />
    </div>
  );
});

/** A project's page seldom works without its server, so a guess at a page gives way to one. Nothing else moves the view. */
function guessAt(
  id: string,
  { ports, written }: PreviewOffers,
  shown: PageAddress | undefined,
): PageAddress | undefined {
  const isSettled = shown && ('url' in shown || !guesses.has(shown) || pagesAt(id, shown).now.isPicking);
  if (isSettled) return undefined;
  if (ports.length === 1 && ports[0]) return serverAt(ports[0]);
  return !shown && written ? { path: written } : undefined;
}

function pagesAt(id: string, address: PageAddress): { now: Page; past?: Page } {
  const isPast = 'path' in address && address.turn !== undefined;
  const known = pages.get(address) ?? {
    now: new Page(id, 'path' in address ? { path: address.path } : address),
    past: isPast ? new Page(id, address) : undefined,
  };
  pages.set(address, known);
  return known;
}

interface BarProps {
  page: Page;
  past: Page | undefined;
  turn: number | undefined;
  offers: PreviewOffers | undefined;
}

const PreviewBar = observer(function PreviewBar({ page, past, turn, offers }: BarProps): ReactElement {
  const { id, address } = page;
  const [isChoosing, setChoosing] = useState(false);
  const size = chosenSize.get();

  // A click in the page's frame is seen here only as a loss of the focus.
  useEffect(() => {
    const onBlur = (): void => {
      if (document.activeElement?.matches('iframe')) setChoosing(false);
    };
    addEventListener('blur', onBlur);
    return () => removeEventListener('blur', onBlur);
  }, []);

  const choose = (chosen: PageAddress): void => {
    setChoosing(false);
    showPage(id, chosen);
  };

  return (
    <div className="pane-bar">
      <IconButton
        icon={ArrowLeft}
        label={t('preview.back')}
        disabled={!page.canGoBack}
        onClick={() => page.step(-1)}
      />
      <IconButton
        icon={ArrowRight}
        label={t('preview.forward')}
        className="preview-forward"
        disabled={!page.canGoForward}
        onClick={() => page.step(1)}
      />
      <IconButton
        icon={RotateCw}
        label={t('preview.reload')}
        onClick={() => [page, past].forEach((each) => each?.reload())}
      />
      <Picker
        label={t('preview.choose')}
        isOpen={isChoosing}
        onOpenChange={setChoosing}
        trigger={
          <button type="button" className="preview-address truncate" title={t('preview.choose')}>
            {visibleLine(page.location)}
          </button>
        }
      >
        <PageList id={id} offers={offers} onChoose={choose} />
      </Picker>
      {'path' in address && (
        <TurnPicker
          id={id}
          turn={turn}
          onChoose={(chosen) => choose({ path: page.file, turn: chosen })}
          onRewound={() => runInAction(() => shownPages.set(id, { path: page.file }))}
        />
      )}
      <Menu trigger={<IconButton icon={SIZE_ICONS[size]} label={t('preview.size')} />}>
        {(Object.entries(WIDTHS) as [Size, number | undefined][]).map(([each, width]) => (
          <MenuItem
            key={each}
            icon={SIZE_ICONS[each]}
            label={t(`preview.size.${each}`)}
            hint={width === undefined ? undefined : t('preview.width', { width })}
            isChosen={each === size}
            onSelect={() => runInAction(() => chosenSize.set(each))}
          />
        ))}
      </Menu>
      <Button
        look="quiet"
        icon={MousePointerClick}
        className="preview-comment-button"
        aria-label={t('preview.comment')}
        aria-pressed={page.isPicking}
        disabled={!page.canPick}
        onClick={() => page.setPicking(!page.isPicking)}
      >
        <span>{t('preview.comment')}</span>
      </Button>
    </div>
  );
});
