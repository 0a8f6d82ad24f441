import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { dialog } from 'electron';
import type { ApprovalRequest, Approve } from '../../core/permissions/approval-broker';
import type { Language } from '../../resources/translations';
import { approvalText } from './approval-text';
import type { AppWindow, Machine } from './app-window';
import type { Windows } from './windows';
import { hostOf } from './remote/daemon-link';

/** A dialog that opened under someone's fingers would take their next key press as an answer. */
const TYPING_PAUSE_MS = 1000;

/** The second half of a double click must not land on the next dialog. */
const ANSWER_PAUSE_MS = 600;

type Reply = Awaited<ReturnType<Approve>>;

/** A request is this computer's unless a machine is named. */
export type AskWithDialog = (
  request: ApprovalRequest,
  signal: AbortSignal,
  machine?: Machine,
) => Promise<Reply>;

export interface DialogSettings {
  language(): Language;
  prefersCard(): boolean;
}

/** Asks with a native dialog, once typing has paused, on one window that has the request's session on screen. */
export function nativeApproval(windows: Windows, settings: DialogSettings): AskWithDialog {
  let quietUntil = 0;
  const pause = (ms: number): void => void (quietUntil = Math.max(quietUntil, Date.now() + ms));
  windows.on('key', () => pause(TYPING_PAUSE_MS));

  const show = async (
    shownIn: AppWindow,
    request: ApprovalRequest,
    signal: AbortSignal,
    machine: Machine,
  ): Promise<Reply | undefined> => {
    const { message, detail, buttons } = approvalText(
      request,
      settings.language(),
      machine && hostOf(machine),
    );
    const { window } = shownIn;
    const hidden = new AbortController();
    const closeIfHidden = (): void => {
      if (!windows.showing(request.sessionId, machine).includes(shownIn)) hidden.abort();
    };

    windows.on('changed', closeIfHidden);
    const { response } = await dialog
      .showMessageBox(window, {
        type: 'question',
        title: 'Cairn',
        message,
        detail,
        buttons: buttons.map((button) => button.label),
        defaultId: 0,
        cancelId: 0,
        noLink: true,
        signal: AbortSignal.any([signal, hidden.signal]),
      })
      .finally(() => windows.off('changed', closeIfHidden));
    pause(ANSWER_PAUSE_MS);

    // A dialog that we closed ourselves reports its Deny button, which the user never pressed.
    return hidden.signal.aborted || window.isDestroyed() ? undefined : buttons[response]?.answer;
  };

  // A command can ask for several hosts at once, and their dialogs must not pile up on a window.
  const asking = new Set<AppWindow>();

  return async (request, signal, machine = null) => {
    // The answer may also come from the card.
    signal.addEventListener('abort', () => pause(ANSWER_PAUSE_MS));
    if (request.card.view === 'plan') return { decision: 'defer' };

    while (!settings.prefersCard()) {
      signal.throwIfAborted();
      const quietMs = quietUntil - Date.now();
      const [shownIn] = windows.showing(request.sessionId, machine);

      if (!shownIn || asking.has(shownIn)) await once(windows, 'changed', { signal });
      else if (quietMs > 0) await delay(quietMs, undefined, { signal });
      else {
        asking.add(shownIn);
        const reply = await show(shownIn, request, signal, machine).finally(() => {
          asking.delete(shownIn);
          windows.emit('changed');
        });
        if (reply) return reply;
      }
    }
    return { decision: 'defer' };
  };
}
