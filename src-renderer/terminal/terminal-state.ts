import { observable, runInAction } from 'mobx';
import { watchUser } from '../app/attention';
import { updateUi } from '../app/client-state';
import { showPane } from '../workbench/workbench-state';

/** Set until the pane, which may have yet to load, takes the keyboard. It says whether the user still waits for that. */
export const keyboardOffer = observable.box<(() => boolean) | null>(null);

export function offerKeyboard(hasStayed: (() => boolean) | null): void {
  runInAction(() => keyboardOffer.set(hasStayed));
}

export function enterTerminal(): void {
  showPane('terminal');
  offerKeyboard(watchUser());
}

export function toggleTerminal(): void {
  if (!document.activeElement?.closest('.terminal-screen')) return enterTerminal();

  updateUi({ overlay: null });
  requestAnimationFrame(() => document.getElementById('message')?.focus());
}
