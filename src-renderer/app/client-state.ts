import { autorun, observable, runInAction } from 'mobx';
import type { Effort, Mode, ModelChoice, SettingsPage } from '../../core/view-models/types';
import { machine } from './connection';

/** Sessions and folders are one machine's, so each has a state of its own. */
const STORAGE_KEY = machine ? `cairn ${machine}` : 'cairn';
const VERSION = 1;

export type Panel = 'sidebar' | 'inspector';
export type SettingsTab = SettingsPage | 'routing' | 'storage' | 'remote' | 'appearance';

export type AutomationTab = 'schedules' | 'discovery' | 'workflows';

/** A session's choices. A new session with no mode takes the config's. */
export interface Choices {
  workspace: string | null;
  mode?: Mode;
  model: ModelChoice | null;
  effort?: Effort | null;
}

/** An image or file that waits in the composer. `data` is base64. */
export interface Attachment {
  id: string;
  name: string;
  mediaType: string;
  data: string;
}

/** What belongs to this window and survives a restart. The engine knows none of it. */
interface Remembered {
  /** `null` is the session that has not had its first message yet. */
  openSession: string | null;
  newSession: Choices;
  /** By session id, and under the empty id for the new session. */
  drafts: Record<string, string>;
  panels: Record<Panel, { isOpen: boolean; width: number }>;
}

/** A call of the open session, and the subagent's own call under it if there is one. */
export interface CallAddress {
  step: number;
  call: string;
  agent?: { session: string; step: number; call: string };
}

interface Passing {
  inspectorTab: 'trajectory' | 'changes';
  /** A call that the trajectory is to scroll to and select. It clears this once it has. */
  revealed: CallAddress | null;
  settingsTab: SettingsTab | null;
  /** Set while the Automations page is in the chat's place. No session is open then. */
  automationTab: AutomationTab | null;
  /** The session of the run that the workflow editor shows. Its approvals are raised as an open session's are. */
  shownRun: string | null;
  isChoosingFolder: boolean;
  /** The panel that covers the chat in a narrow window. */
  overlay: Panel | null;
  toasts: Toast[];
  /** How many sessions need approval. */
  waiting: number;
  /** By session id, as drafts are. They are too large for local storage. */
  attachments: Record<string, Attachment[] | undefined>;
}

export interface Toast {
  id: number;
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

const DEFAULTS: Remembered = {
  openSession: null,
  newSession: { workspace: null, model: null },
  drafts: {},
  panels: { sidebar: { isOpen: true, width: 260 }, inspector: { isOpen: true, width: 340 } },
};

export const ui = observable<Remembered & Passing>({
  ...DEFAULTS,
  ...load(),
  inspectorTab: 'trajectory',
  revealed: null,
  settingsTab: null,
  automationTab: null,
  shownRun: null,
  isChoosingFolder: false,
  overlay: null,
  toasts: [],
  waiting: 0,
  attachments: {},
});

export function updateUi(changes: Partial<typeof ui>): void {
  runInAction(() => Object.assign(ui, changes));
}

export function setDraft(sessionId: string | null, text: string): void {
  runInAction(() => {
    if (text) ui.drafts[sessionId ?? ''] = text;
    else delete ui.drafts[sessionId ?? ''];
  });
}

export function setAttachments(sessionId: string | null, attachments: Attachment[]): void {
  runInAction(() => (ui.attachments[sessionId ?? ''] = attachments));
}

function load(): Partial<Remembered> {
  try {
    const { version, ...stored } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') as Remembered & {
      version?: number;
    };
    return version === VERSION ? stored : {};
  } catch {
    return {};
  }
}

let isTakingIn = false;

// Every tab writes the whole state, so each must take in the others' drafts or it would undo them.
addEventListener('storage', () => {
  const { drafts } = load();
  isTakingIn = true;
  if (drafts) updateUi({ drafts });
  isTakingIn = false;
});

autorun(() => {
  // A mode that asks less is chosen for one session, and must not be waiting at the next start.
  const { openSession, drafts, panels, newSession } = ui;
  const stored = {
    version: VERSION,
    openSession,
    drafts,
    panels,
    newSession: { ...newSession, mode: undefined },
  };
  const json = JSON.stringify(stored);

  try {
    if (!isTakingIn) localStorage.setItem(STORAGE_KEY, json);
  } catch {
    // Past the browser's quota a draft stays in the window, and is only not kept over a restart.
  }
});
