import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { dialog, type BrowserWindow } from 'electron';
import type { ApprovalRequest, Approve } from '../../core/permissions/approval-broker';
import type { Language } from '../../resources/translations';
import { approvalText } from './approval-text';
import type { Machine, MainWindow } from './main-window';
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

/** Asks with a native dialog, once the request's session is on screen and typing has paused. */
export function nativeApproval(main: MainWindow, settings: DialogSettings): AskWithDialog {
  let quietUntil = 0;
  const pause = (ms: number): void => void (quietUntil = Math.max(quietUntil, Date.now() + ms));
  main.on('key', () => pause(TYPING_PAUSE_MS));

  const show = async (
    window: BrowserWindow,
    request: ApprovalRequest,
    signal: AbortSignal,
    machine: Machine,
  ): Promise<Reply | undefined> => {
    const { message, detail, buttons } = approvalText(
      request,
      settings.language(),
      machine && hostOf(machine),
    );
    const hidden = new AbortController();
    const closeIfHidden = (): void => {
      if (!main.isShowing(request.sessionId, machine)) hidden.abort();
    };

    main.on('changed', closeIfHidden);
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
      .finally(() => main.off('changed', closeIfHidden));
    pause(ANSWER_PAUSE_MS);

    // A dialog that we closed ourselves reports its Deny button, which the user never pressed.
    return hidden.signal.aborted || window.isDestroyed() ? undefined : buttons[response]?.answer;
  };

  // A command can ask for several hosts at once, and their dialogs must not pile up.
  let open: Promise<Reply | undefined> | undefined;

  return async (request, signal, machine = null) => {
    // The answer may also come from the card.
    signal.addEventListener('abort', () => pause(ANSWER_PAUSE_MS));
    if (request.card.view === 'plan') return { decision: 'defer' };

    while (!settings.prefersCard()) {
      signal.throwIfAborted();
      const quietMs = quietUntil - Date.now();

      if (!main.window || !main.isShowing(request.sessionId, machine))
        await once(main, 'changed', { signal });
      else if (open) await Promise.allSettled([open]);
      else if (quietMs > 0) await delay(quietMs, undefined, { signal });
      else {
        open = show(main.window, request, signal, machine).finally(() => (open = undefined));
        const reply = await open;
        if (reply) return reply;
      }
    }
    return { decision: 'defer' };
  };
}
