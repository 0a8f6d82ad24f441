import { autorun, runInAction } from 'mobx';
import { isNarrow, isTouch } from './appearance';
import {
  setDraft,
  ui,
  updateUi,
  type AutomationTab,
  type CallAddress,
  type Panel,
  type Toast,
} from './client-state';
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
    if (!document.activeElement?.matches('input, textarea')) document.getElementById('message')?.focus();
  });
}

export function openSettings(): void {
  updateUi({ settingsTab: 'models' });
}

export function openAutomations(automationTab: AutomationTab = ui.automationTab ?? 'schedules'): void {
  updateUi({ automationTab, openSession: null, overlay: null, settingsTab: null });
}

export function startTour(): void {
  attempt(engine.call('tour.start', { language: language() }).then(openSession));
}

export async function deleteSession(id: string, title: string): Promise<void> {
  const wasOpen = ui.openSession === id;
  const draft = ui.drafts[id] ?? '';
  await engine.call('session.delete', { id });
  setDraft(id, '');
  if (ui.openSession === id) openSession(null);

  const undo = async (): Promise<void> => {
    await engine.call('session.restore', { id });
    setDraft(id, draft);
    if (wasOpen) openSession(id);
  };
  showToast({
    text: t('sidebar.deleted', { title }),
    action: { label: t('action.undo'), run: () => attempt(undo()) },
  });
}

export function isPanelOpen(panel: Panel): boolean {
  return isNarrow.get() ? ui.overlay === panel : ui.panels[panel].isOpen;
}

export function togglePanel(panel: Panel): void {
  runInAction(() => {
    if (isNarrow.get()) ui.overlay = ui.overlay === panel ? null : panel;
    else ui.panels[panel].isOpen = !ui.panels[panel].isOpen;
  });
}

export function showInspector(inspectorTab: typeof ui.inspectorTab): void {
  if (!isPanelOpen('inspector')) togglePanel('inspector');
  updateUi({ inspectorTab });
}

export function revealCall(revealed: CallAddress): void {
  showInspector('trajectory');
  updateUi({ revealed });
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
