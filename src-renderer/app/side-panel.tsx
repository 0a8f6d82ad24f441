import { runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import type { KeyboardEvent, PointerEvent, ReactElement, ReactNode } from 'react';
import { isPanelOpen, togglePanel } from './actions';
import { isNarrow } from './appearance';
import { ui, type Panel } from './client-state';
import { t } from './language';

const MIN_WIDTH: Record<Panel, number> = { sidebar: 200, workbench: 340 };

/** The share of the window that a panel may take. The workbench also gives way to the chat's least width. */
const MAX_SHARE: Record<Panel, number> = { sidebar: 0.23, workbench: 0.75 };

const KEY_STEPS: Record<string, number | undefined> = { ArrowLeft: -16, ArrowRight: 16 };

interface Props {
  panel: Panel;
  label: string;
  children: ReactNode;
}

/** A resizable, collapsible panel beside the chat. In a narrow window it covers the chat instead. */
export const SidePanel = observer(function SidePanel({ panel, label, children }: Props): ReactElement | null {
  if (!isPanelOpen(panel)) return null;

  const { width } = ui.panels[panel];
  const maxWidth = (): number => Math.round(innerWidth * MAX_SHARE[panel]);
  const resize = (wanted: number): void => {
    runInAction(
      () => (ui.panels[panel].width = Math.round(Math.max(MIN_WIDTH[panel], Math.min(maxWidth(), wanted)))),
    );
  };

  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent): void => {
    if (currentTarget.hasPointerCapture(pointerId))
      resize(panel === 'sidebar' ? clientX : innerWidth - clientX);
  };
  const nudge = ({ key, currentTarget }: KeyboardEvent): void => {
    const step = (KEY_STEPS[key] ?? 0) * (panel === 'sidebar' ? 1 : -1);
    if (step !== 0) resize((currentTarget.parentElement?.offsetWidth ?? width) + step);
  };

  return (
    <>
      {isNarrow.get() && (
        <button className="side-backdrop" aria-label={t('action.close')} onClick={() => togglePanel(panel)} />
      )}
      <aside
        className={`side side-${panel}`}
        aria-label={label}
        style={{ width, maxWidth: isNarrow.get() ? undefined : `${MAX_SHARE[panel] * 100}vw` }}
      >
        {children}
        <div
          className="side-handle"
          // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an <hr> cannot be a focusable splitter
          role="separator"
          aria-orientation="vertical"
          aria-label={t('app.resize', { name: label })}
          aria-valuenow={width}
          aria-valuemin={MIN_WIDTH[panel]}
          aria-valuemax={Math.max(width, maxWidth())}
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a splitter is worked with the arrow keys
          tabIndex={0}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={drag}
          onKeyDown={nudge}
        />
      </aside>
    </>
  );
});
