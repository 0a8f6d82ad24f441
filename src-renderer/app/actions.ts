import { autorun, runInAction } from 'mobx';
import type { Notice } from '../../core/view-models/types';
import { isNarrow } from './appearance';
import { ui, updateUi, type Panel, type Toast } from './client-state';
import { engine } from './connection';
import { language, say, t } from './language';
import { problemOf } from './use-action';

/** Long enough to read a message and reach for Undo. */
const TOAST_MS = 10_000;

let nextToastId = 1;

function showToast(toast: Omit<Toast, 'id'>): void {
  const id = nextToastId++;
  updateUi({ toasts: [...ui.toasts, { ...toast, id }] });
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
  updateUi({ openSession: id, overlay: null, isChoosingFolder: false });
}

export function openSettings(): void {
  updateUi({ settingsTab: 'models' });
}

export function startTour(): void {
  attempt(engine.call('tour.start', { language: language() }).then(openSession));
}

export async function deleteSession(id: string, title: string): Promise<void> {
  const wasOpen = ui.openSession === id;
  await engine.call('session.delete', { id });
  if (ui.openSession === id) openSession(null);

  const undo = async (): Promise<void> => {
    await engine.call('session.restore', { id });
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

/** Obeys the host's menu and notifications, and tells it which session is on screen. */
export function followHost(): void {
  engine.onNotice = obey;
  autorun(() => {
    if (engine.connection === 'open') attempt(engine.call('window.showing', { id: ui.openSession }));
  });
}

function obey(notice: Notice): void {
  switch (notice.type) {
    case 'new-session':
      return openSession(null);
    case 'open-session':
      return openSession(notice.id);
    case 'choose-folder':
      return attempt(startInFolder());
    case 'settings':
      return openSettings();
    case 'tour':
      return startTour();
    case 'toggle-sidebar':
      return togglePanel('sidebar');
    case 'toggle-inspector':
      return togglePanel('inspector');
    case 'stop':
      if (ui.openSession) attempt(engine.call('session.stop', { id: ui.openSession }));
  }
}

async function startInFolder(): Promise<void> {
  const workspace = await engine.call('folder.browse', {});
  if (workspace) updateUi({ openSession: null, newSession: { ...ui.newSession, workspace } });
}
