import { observable, runInAction } from 'mobx';
import type { Outcome, Report, Screen, SettingsPage, SlashEntry } from '../../core/view-models/types';
import { attempt, openAutomations, openSession, showLater, showToast } from '../app/actions';
import { ui, updateUi } from '../app/client-state';
import { engine } from '../app/connection';
import { language, t } from '../app/language';
import { exportSession, openFind, openSessionSearch } from '../app/session-actions';
import { useView } from '../app/use-view';
import { keepFirstGoal } from '../goals/goal-choice';
import { beginAtLatest } from '../rewind/going-back';
import { showPane } from '../workbench/workbench-state';

export const shownReport = observable.box<Report | null>(null, { deep: false });

export function showReport(report: Report | null): void {
  runInAction(() => shownReport.set(report));
}

/** The commands that apply here. The component must be an `observer`. */
export function useSlashCommands(id: string | null, folder: string | null, isTour = false): SlashEntry[] {
  const commands = useView('slash', folder ?? '').state?.commands ?? [];
  return commands.filter(
    ({ kind, needsSession }) => (id !== null || !needsSession) && (kind === 'action' || !isTour),
  );
}

/** Has the engine carry out what was typed, and does the window's part. It gives what is left to send, if anything. */
export async function runSlash(
  text: string,
  id: string | null,
  folder: string | null,
): Promise<string | undefined> {
  const later = showLater();
  const outcome = await engine.call('slash.run', { id, folder, text, language: language() });
  const { choose, open, exportAs, said } = outcome;

  if (choose && (id === null || open === null)) updateUi({ newSession: { ...ui.newSession, ...choose } });
  if (outcome.goal) keepFirstGoal(outcome.goal);
  if (exportAs && id) exportSession(id, exportAs);
  if (said) showToast({ text: said });

  if (open !== undefined || outcome.show || outcome.report)
    later(() => present(outcome, id), t('late.ready', { name: text.trim().replace(/\s.*/s, '') }));
  return outcome.send;
}

function present({ show, report, open }: Outcome, id: string | null): void {
  // These screens are the session's own, and the toast that offers them may be over another.
  const isOfSession = show && ['changes', 'find', 'rewind', 'model'].includes(show);
  if (open !== undefined) openSession(open);
  else if (isOfSession && ui.openSession !== id) openSession(id);

  if (show) showScreen(show, id);
  else if (report) showReport(report);
}

function showScreen(screen: Screen, id: string | null): void {
  switch (screen) {
    case 'changes':
      return showPane('changes');
    case 'search':
      return openSessionSearch();
    case 'find':
      return openFind();
    case 'rewind':
      return attempt(beginAtLatest(id ?? '', 'rewind'));
    case 'schedules':
      return openAutomations('schedules');
    case 'model':
      return document.getElementById('model-picker')?.click();
    default:
      return updateUi({ settingsTab: screen.slice('settings:'.length) as SettingsPage });
  }
}
