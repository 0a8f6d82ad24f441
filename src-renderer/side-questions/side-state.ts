import { observable, runInAction } from 'mobx';

export const SIDE_FIELD = 'side-question';

/** The sessions whose panel was opened by hand. One with an exchange or a draft shows it anyway. */
export const openedPanels = observable.set<string>();

export function openSidePanel(id: string): void {
  runInAction(() => openedPanels.add(id));
  requestAnimationFrame(() => document.getElementById(SIDE_FIELD)?.focus());
}
