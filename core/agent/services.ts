import type { EventEmitter } from 'node:events';
import type { PreferenceStore } from '../config/preferences';
import type { Config, ModelChoice } from '../config/schema';
import type { ProviderSetup } from '../model/provider-setup';
import type { ModelAccess, RemoteModel } from '../model/remote-model';
import type { PolicySources } from '../permissions/folder-policy';
import type { MarkStore } from '../session/marks';
import type { SessionStore } from '../session/session-store';
import type { Clock } from './clock';
import type { MessageQueue } from './message-queue';
import type { ProgramGate } from './programs/program-gate';
import type { QuestionBroker } from './question-broker';
import type { RunnerServices, TurnRunner } from './turn-runner';

type Changes = EventEmitter<{ changed: [] }>;

/**
 * The kernel's parts, one of each in an engine. A feature picks those that it uses. `features` and `tools`
 * are filled once every feature has been made, so a constructor must not read them.
 */
export type Sender = 'desktop' | 'browser' | 'client';

export interface Services extends RunnerServices, ModelAccess {
  preferences: PreferenceStore;
  providers: ProviderSetup;
  sessions: SessionStore;
  marks: MarkStore;
  turns: TurnRunner;
  queue: MessageQueue;
  questions: QuestionBroker;
  programs: ProgramGate;
  clock: Clock;
  /** By a session's id, who last gave it work: this app's window, a window across the network, or another front end. */
  senders: Map<string, Sender>;
  /** Fires when the config, a key, a preference or a folder's trust may have changed. */
  settings: Changes;
  /** Fires when a feature's `inspect` or `commands` would give something else, and no file has changed. */
  extensionEvents: Changes;
  /** Fires when a feature's `hasPlans` may have changed. */
  planEvents: Changes;
  openModel: (config: Config, choice: ModelChoice | null) => Promise<RemoteModel>;
  /** Opens a page in the user's browser, where the host can. */
  openUrl?: (url: string) => Promise<void>;
}

/** For features that load the user's extensions. `fetch` passes no gate, so use it only for configured addresses. */
export type ExtensionServices = PolicySources &
  Pick<Services, 'secrets' | 'fetch' | 'openUrl' | 'shells' | 'programs' | 'extensionEvents'>;
