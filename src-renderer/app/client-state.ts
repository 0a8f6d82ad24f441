import { autorun, observable, runInAction } from 'mobx';
import type { Effort, Mode, ModelChoice, SettingsPage, WorkflowFile } from '../../core/view-models/types';
import { putDraft } from '../drafts/draft-store';
import { draftOf, setDraft } from '../drafts/message-drafts';
import { machine, openedOn } from './connection';

/** Sessions and folders are one machine's, so each has a state of its own. */
const STORAGE_KEY = machine ? `cairn ${machine}` : 'cairn';
const VERSION = 1;
const OLD_BUDGET_DRAFT = 'settings/budget';

export const FIRST_WORKBENCH_WIDTH = 380;

export type Panel = 'sidebar' | 'workbench';
export type PaneId = 'preview' | 'files' | 'changes' | 'terminal' | 'trajectory';
export type SettingsTab =
  | SettingsPage
  | 'routing'
  | 'comparisons'
  | 'import'
  | 'storage'
  | 'remote'
  | 'appearance'
  | 'updates';

export type AutomationTab = 'schedules' | 'discovery' | 'workflows';

/** A session's choices. A new session with no mode takes the config's. */
export interface Choices {
  workspace: string | null;
  mode?: Mode;
  model: ModelChoice | null;
  effort?: Effort | null;
}

/** What belongs to this window and survives a restart. The engine knows none of it. */
interface Remembered {
  /** `null` is the session that has not had its first message yet. */
  openSession: string | null;
  newSession: Choices;
  panels: Record<Panel, PanelState>;
}

interface PanelState {
  /** `null` until it has first been opened. */
  isOpen: boolean | null;
  width: number;
}

/** A call of the open session, and the subagent's own call under it if there is one. */
export interface CallAddress {
  step: number;
  call: string;
  agent?: { session: string; step: number; call: string };
}

interface Passing {
  pane: PaneId;
  /** A call that the trajectory is to scroll to and select. It clears this once it has. */
  revealed: CallAddress | null;
  settingsTab: SettingsTab | null;
  /** Set while the Automations page is in the chat's place. No session is open then. */
  automationTab: AutomationTab | null;
  /** What the workflow editor shows, for a reload to open again. */
  openWorkflow: (Pick<WorkflowFile, 'name' | 'owner'> & { folder: string | null }) | null;
  /** The session of the run that the workflow editor shows. Its approvals are raised as an open session's are. */
  shownRun: string | null;
  isChoosingFolder: boolean;
  /** The panel that covers the chat in a narrow window. */
  overlay: Panel | null;
  toasts: Toast[];
  /** How many sessions need approval. */
  waiting: number;
}

type Page = Pick<
  Remembered & Passing,
  'openSession' | 'settingsTab' | 'automationTab' | 'openWorkflow' | 'pane'
> &
  Partial<Remembered>;

export interface Toast {
  id: number;
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

const DEFAULTS: Remembered = {
  openSession: null,
  newSession: { workspace: null, model: null },
  panels: {
    sidebar: { isOpen: true, width: 260 },
    workbench: { isOpen: null, width: FIRST_WORKBENCH_WIDTH },
  },
};

const { drafts: oldDrafts, panels: storedPanels, ...remembered } = load<Stored>(() => localStorage);

export const ui = observable<Remembered & Passing>({
  ...DEFAULTS,
  ...remembered,
  ...(storedPanels && { panels: { sidebar: storedPanels.sidebar, workbench: storedPanels.inspector } }),
  pane: 'trajectory',
  revealed: null,
  settingsTab: null,
  automationTab: null,
  openWorkflow: null,
  shownRun: null,
  isChoosingFolder: false,
  overlay: null,
  toasts: [],
  waiting: 0,
  ...(openedOn !== null && {
    openSession: openedOn || null,
    panels: { ...DEFAULTS.panels, sidebar: { ...DEFAULTS.panels.sidebar, isOpen: !openedOn } },
  }),
  ...pageBeforeReload(),
});

export function updateUi(changes: Partial<typeof ui>): void {
  runInAction(() => Object.assign(ui, changes));
}

interface Stored extends Omit<Remembered, 'panels'> {
  /** `inspector` is the workbench. */
  panels: Record<'sidebar' | 'inspector', PanelState>;
  /** Earlier releases kept the message boxes' text here, by session id. */
  drafts: Record<string, string>;
}

function load<State>(storage: () => Storage): Partial<State> {
  try {
    const { version, ...stored } = JSON.parse(storage().getItem(STORAGE_KEY) ?? '{}') as { version?: number };
    return version === VERSION ? stored : {};
  } catch {
    return {};
  }
}

/** Each tab has a page of its own. A new start leaves dialogs closed, and opens the latest session. */
function pageBeforeReload(): Partial<Page> {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.type === 'reload' ? load<Page>(() => sessionStorage) : {};
}

autorun(() => {
  const { openSession, settingsTab, automationTab, openWorkflow, pane } = ui;
  const page: Page = { openSession, settingsTab, automationTab, openWorkflow, pane };
  const panels = { sidebar: ui.panels.sidebar, inspector: ui.panels.workbench };

  // A mode that asks less is chosen for one session, and must not be waiting at the next start.
  const newSession = { ...ui.newSession, mode: undefined };
  const json = JSON.stringify({ version: VERSION, openSession, panels, newSession });

  // A further window keeps all this only for its own reload, so that the next start is as the first window was.
  if (openedOn !== null) Object.assign(page, { panels: ui.panels, newSession });

  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ version: VERSION, ...page }));
    if (openedOn === null) localStorage.setItem(STORAGE_KEY, json);
  } catch {
    // Past the browser's quota the window works on, and only starts from the defaults next time.
  }
});

// They move only now that the write above has freed the room that they took.
for (const [id, text] of Object.entries(oldDrafts ?? {})) {
  if (id === OLD_BUDGET_DRAFT) putDraft(['storage', 'budget'], text);
  else setDraft(id, draftOf(id) || text);
}
