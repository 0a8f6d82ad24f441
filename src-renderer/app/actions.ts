import { autorun, runInAction } from 'mobx';
import { dropComments } from '../changes/review-state';
import { dropDrafts } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';
import { isNarrow, isTouch } from './appearance';
import { controlInUse, watchUser } from './attention';
import { ui, updateUi, type AutomationTab, type Panel, type Toast } from './client-state';
import { engine, host } from './connection';
import { language, say, t } from './language';
import { problemOf } from './use-action';

/** Long enough to read a message and reach for Undo. */
const TOAST_MS = 10_000;

let nextToastId = 1;

export function showToast(toast: Omit<Toast, 'id'>): void {
  const id = nextToastId++;
  const others = ui.toasts.filter((other) => other.action || other.text !== toast.text);
  updateUi({ toasts: [...others, { ...toast, id }] });
  setTimeout(() => dismissToast(id), TOAST_MS);
}

export function dismissToast(id: number): void {
  updateUi({ toasts: ui.toasts.filter((toast) => toast.id !== id) });
}

/** For a command whose control has no room to show a failure. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => showToast({ text: say(problemOf(error).message), isError: true }));
}

/**
 * Call it when work starts, and give the function that it returns the change of view that the work ends in. If the user has
 * moved on by then, the change is not made, and a toast with `notice` offers it instead.
 */
export function showLater(hasStayed = watchUser()): (change: () => void, notice?: string) => void {
  return (change, notice) => {
    if (hasStayed()) change();
    else if (notice) showToast({ text: notice, action: { label: t('late.show'), run: change } });
  };
}

export function openSession(id: string | null): void {
  // A mode that asks less was chosen for one task, and must not lie in wait for another.
  const newSession = id === null ? ui.newSession : { ...ui.newSession, mode: undefined };
  updateUi({
    openSession: id,
    newSession,
    overlay: null,
    isChoosingFolder: false,
    settingsTab: null,
    automationTab: null,
  });
  focusComposer();
}

/** For a control that is about to go, and would take the focus with it. A field that the user is in by then keeps it. */
export function focusComposer(): void {
  if (isTouch.get()) return;
  requestAnimationFrame(() => {
    if (!controlInUse()) document.querySelector<HTMLElement>('#message, #type-ahead')?.focus();
  });
}

export function openSettings(): void {
  updateUi({ settingsTab: 'models' });
}

export function openAutomations(automationTab: AutomationTab = ui.automationTab ?? 'schedules'): void {
  updateUi({ automationTab, openSession: null, overlay: null, settingsTab: null });
}

export function startTour(): void {
  const show = showLater();
  const started = engine.call('tour.start', { language: language() });
  attempt(started.then((id) => show(() => openSession(id), t('late.session'))));
}

export async function deleteSession(id: string, title: string): Promise<void> {
  const wasOpen = ui.openSession === id;
  await engine.call('session.delete', { id });
  const restoreDrafts = dropDrafts(sessionKey(id));
  const restoreComments = dropComments(id);
  if (ui.openSession === id) openSession(null);

  const undo = async (): Promise<void> => {
    const show = showLater();
    await engine.call('session.restore', { id });
    restoreDrafts();
    restoreComments();
    if (wasOpen) show(() => openSession(id));
  };
  showToast({
    text: t('sidebar.deleted', { title }),
    action: { label: t('action.undo'), run: () => attempt(undo()) },
  });
}

export function isPanelOpen(panel: Panel): boolean {
  return isNarrow.get() ? ui.overlay === panel : ui.panels[panel].isOpen === true;
}

export function togglePanel(panel: Panel): void {
  runInAction(() => {
    if (isNarrow.get()) ui.overlay = ui.overlay === panel ? null : panel;
    else ui.panels[panel].isOpen = !ui.panels[panel].isOpen;
  });
}

/** Tells the host which session is on screen. */
export function followHost(): void {
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && !event.defaultPrevented && ui.overlay) updateUi({ overlay: null });
  });
  autorun(() => {
    const id = ui.settingsTab ? null : (ui.openSession ?? ui.shownRun);
    if (host.connection === 'open') attempt(host.call('window.showing', { id }));
  });
}

export async function startInFolder(): Promise<void> {
  // There is no system dialog for another machine's folders, so the path is typed.
  if (!window.cairnPort || host !== engine)
    return updateUi({ openSession: null, settingsTab: null, automationTab: null, isChoosingFolder: true });

  const workspace = await engine.call('folder.browse', {});
  if (workspace)
    updateUi({ openSession: null, automationTab: null, newSession: { ...ui.newSession, workspace } });
}
