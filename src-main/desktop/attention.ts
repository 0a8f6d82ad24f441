import { app, Notification } from 'electron';
import type { Engine } from '../../core/engine';
import type { Notice } from '../../core/view-models/services';
import icon from '../../resources/icons/icon.png?asset';
import type { Say, StringKey } from '../../resources/translations';
import type { MainWindow } from './main-window';

/**
 * A session that nobody is looking at says when it has finished or needs an answer. The badge counts those
 * that wait for one, and those that have finished and not been looked at since.
 */
export function callForAttention(
  { approvals, discovery, questions, turns, sessions }: Engine,
  main: MainWindow,
  say: Say,
): void {
  // A notification that is garbage collected no longer reports its click.
  const notifications = new Map<string, Notification>();
  const waiting = new Set<string>();
  const unseen = new Set<string>();

  const isWatched = (id: string): boolean => main.isShowing(id) && Boolean(main.window?.isFocused());
  const updateBadge = (): void => void app.setBadgeCount(new Set([...waiting, ...unseen]).size);

  const withdraw = (id: string): void => {
    notifications.get(id)?.close();
    notifications.delete(id);
    unseen.delete(id);
    updateBadge();
  };

  const notify = (
    id: string,
    title: string,
    body: string,
    notice: Notice = { type: 'open-session', id },
  ): void => {
    // Windows has no badge with a number, and lights the taskbar button instead.
    if (process.platform === 'win32') main.window?.flashFrame(true);
    if (!Notification.isSupported()) return;

    const notification = new Notification({ title, body, icon });
    notification.on('click', () => main.show(notice));
    notifications.get(id)?.close();
    notifications.set(id, notification);
    notification.show();
  };

  // Several subagents can ask at once, and a session has one notification.
  const onAsked = (id: string): void => {
    const [approval] = approvals.pending(id);
    const asking = approval?.request ?? questions.pending(id)[0];
    if (Boolean(asking) === waiting.has(id)) return;

    if (asking) waiting.add(id);
    else waiting.delete(id);
    withdraw(id);
    if (asking && !isWatched(id))
      notify(id, asking.sessionTitle, say(approval ? 'notify.waiting' : 'question.waiting'));
  };
  approvals.on('changed', onAsked);
  questions.on('changed', onAsked);

  turns.on('ended', ({ id, state }, { outcome, problem }) => {
    const isUsersDoing = outcome === 'stopped' || outcome === 'interrupted';
    const goesOn =
      turns.isRunning(id) || discovery.owns(id) || (outcome === 'answered' && state.queue.length > 0);
    if (state.parent || state.turn === 0 || isUsersDoing || goesOn || isWatched(id)) return;

    const message = problem?.message;
    unseen.add(id);
    updateBadge();
    notify(id, state.title, message ? say(message.key as StringKey, message.values) : say('notify.finished'));
  });

  discovery.on('reported', ({ id, session = id, status, title, problem }) => {
    const ready = status === 'ready' ? say('discovery.notice') : undefined;
    const body = problem ? say(problem.key as StringKey, problem.values) : ready;
    if (body)
      notify(session, title || say('automations.discovery'), body, {
        type: 'open-automations',
        id: 'discovery',
      });
  });

  // A deleted session can never be looked at.
  sessions.on('changed', (id) => {
    if (unseen.has(id)) sessions.get(id).catch(() => withdraw(id));
  });

  const onLooked = (): void => {
    for (const id of [...unseen, ...notifications.keys()].filter(isWatched)) withdraw(id);
  };
  main.on('changed', onLooked);
  app.on('browser-window-focus', onLooked);
}
