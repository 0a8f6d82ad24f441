import { observable, runInAction } from 'mobx';
import { focusComposer, isPanelOpen, togglePanel } from '../app/actions';
import { isNarrow } from '../app/appearance';
import { FIRST_WORKBENCH_WIDTH, ui, updateUi, type CallAddress, type PaneId } from '../app/client-state';
import { draftOf, setDraft } from '../drafts/message-drafts';

/** The share of the window that a page, a file or a terminal gets, until the user has chosen a width. */
const ROOMY_SHARE = 0.45;
export const NEEDS_ROOM: PaneId[] = ['preview', 'files', 'terminal'];

/** `path` is absolute, or relative to the session's folder. */
export interface FileAddress {
  path: string;
  line?: number;
  /** Also shows the file as it was after this turn. */
  turn?: number;
}

export type PageAddress = Omit<FileAddress, 'line'> | { url: string };

/** By session, what its Files and Preview panes show. */
export const shownFiles = observable.map<string, FileAddress>({}, { deep: false });
export const shownPages = observable.map<string, PageAddress>({}, { deep: false });

export function showPane(pane: PaneId): void {
  if (!isPanelOpen('workbench')) togglePanel('workbench');

  runInAction(() => {
    const { workbench } = ui.panels;
    if (NEEDS_ROOM.includes(pane) && workbench.width === FIRST_WORKBENCH_WIDTH && !isNarrow.get())
      workbench.width = Math.max(workbench.width, Math.round(innerWidth * ROOMY_SHARE));
    ui.pane = pane;
  });
}

/** Opens the workbench the first time that there is something to show. After that it is the user's to open and close. */
export function offerWorkbench(): void {
  runInAction(() => (ui.panels.workbench.isOpen ??= true));
}

export function showFile(id: string, file: FileAddress): void {
  runInAction(() => shownFiles.set(id, file));
  showPane('files');
}

export function showPage(id: string, page: PageAddress): void {
  runInAction(() => shownPages.set(id, page));
  showPane('preview');
}

export function revealCall(revealed: CallAddress): void {
  showPane('trajectory');
  updateUi({ revealed });
}

/** Adds a passage to the message box, under the name of where it stands. */
export function quote(id: string, text: string, source: string): void {
  const lines = [source, ...text.trimEnd().split(/\r\n?|\n/)].map((line) => `> ${line}`);
  const draft = draftOf(id).trimEnd();

  setDraft(id, `${draft && `${draft}\n\n`}${lines.join('\n')}\n\n`);
  updateUi({ overlay: null });
  focusComposer();
}
