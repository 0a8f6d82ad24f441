import type { ExportFormat } from '../../core/view-models/types';
import { search, updateSearch } from '../search/search-state';
import { attempt, isPanelOpen, showToast, togglePanel } from './actions';
import { ui } from './client-state';
import { engine, host } from './connection';
import { language, t } from './language';

export const EXPORT_FORMATS: ExportFormat[] = ['markdown', 'html', 'jsonl'];

/** Long enough for a browser to have started the download. */
const DOWNLOAD_MS = 60_000;

export function openSessionSearch(): void {
  if (!isPanelOpen('sidebar')) togglePanel('sidebar');
  updateSearch({ query: search.query ?? '' });
  selectField('session-search');
}

/** With no session open there is nothing to find in, so all are searched. */
export function openFind(): void {
  if (ui.openSession === null) return openSessionSearch();

  updateSearch({ findIn: ui.openSession });
  selectField('find');
}

/** The label of `openInWindow`. */
export const OPEN_IN_WINDOW = window.cairnPort ? 'window.open' : 'window.openTab';

export function openInWindow(id: string): void {
  if (window.cairnPort) return attempt(host.call('window.open', { id }));

  // A tab that has an opener starts with a copy of its session storage. So it is signed in, with no token in its address.
  const tab = window.open(`${location.pathname}?session=${encodeURIComponent(id)}`);
  if (tab) tab.opener = null;
  else showToast({ text: t('window.tabBlocked'), isError: true });
}

export function togglePin(id: string): void {
  attempt(engine.call('session.toggle', { id, mark: 'pinned' }));
}

export function toggleArchive(id: string): void {
  const toggle = async (): Promise<void> => {
    if (await engine.call('session.toggle', { id, mark: 'archived' }))
      showToast({
        text: t('sidebar.wasArchived'),
        action: { label: t('action.undo'), run: () => toggleArchive(id) },
      });
  };
  attempt(toggle());
}

export function exportSession(id: string, format: ExportFormat): void {
  const save = async (): Promise<void> => {
    const file = await engine.call('session.export', { id, format, language: language() });
    if (!file) return;
    if (file.text === undefined) return showToast({ text: t('export.saved', { path: file.name }) });

    const href = URL.createObjectURL(new Blob([file.text], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  };
  attempt(save());
}

/** For a field that is already open. One that is about to open takes the focus itself. */
function selectField(id: string): void {
  const field = document.querySelector<HTMLInputElement>(`#${id}`);
  field?.focus();
  field?.select();
}
