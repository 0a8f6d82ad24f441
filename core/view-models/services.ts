import type { EventEmitter } from 'node:events';
import type { Feature } from '../agent/feature';
import type { MessageQueue } from '../agent/message-queue';
import type { QuestionBroker } from '../agent/question-broker';
import type { Reviewer, MemoryStore } from '../features/memory';
import type { TurnRunner } from '../agent/turn-runner';
import type { Clock } from '../features/automation';
import type { Discovery } from '../features/discovery';
import type { Schedules } from '../features/schedules';
import type { Environment } from '../config/home';
import type { LoadedConfig } from '../config/layers';
import type { PreferenceStore } from '../config/preferences';
import type { Projects } from '../config/projects';
import type { Config, ModelChoice } from '../config/schema';
import type { SecretStore } from '../config/secret-store';
import type { FileHistory } from '../features/history';
import type { ProviderSetup } from '../model/provider-setup';
import type { RemoteModel } from '../model/remote-model';
import type { ApprovalBroker } from '../permissions/approval-broker';
import type { MarkStore } from '../session/marks';
import type { SessionStore } from '../session/session-store';
import type { Shells } from '../tools/shell/shells';
import type { Sandbox } from '../sandbox/sandbox';
import type { MenuItem } from './palette';
import type { RemoteControl } from './remote';

/** The engine's parts, as view models and hosts use them. */
export interface Services {
  home: string;
  env: Environment;
  secrets: SecretStore;
  preferences: PreferenceStore;
  projects: Projects;
  providers: ProviderSetup;
  sessions: SessionStore;
  history: FileHistory;
  marks: MarkStore;
  features: Feature[];
  /** Fires when an extension's state has changed, and no file has. */
  extensionEvents: EventEmitter<{ changed: [] }>;
  /** Fires when a feature's `hasPlans` may have changed. */
  planEvents: EventEmitter<{ changed: [] }>;
  clock: Clock;
  schedules: Schedules;
  memories: MemoryStore;
  discovery: Discovery;
  reviewer: Reviewer;
  turns: TurnRunner;
  queue: MessageQueue;
  /** By a session's id, who last gave it work: a desktop window, or any other client. */
  senders: Map<string, 'desktop' | 'client'>;
  approvals: ApprovalBroker;
  questions: QuestionBroker;
  shells: Shells;
  sandbox: Sandbox;
  /** Fires when the config, a key, a preference or a folder's trust may have changed. */
  settings: EventEmitter<{ changed: [] }>;
  openModel: (config: Config, choice: ModelChoice | null) => Promise<RemoteModel>;
  loadConfig: (folder: string | null) => Promise<LoadedConfig>;
}

/** What a desktop window can do and a browser cannot. */
export interface NativeWindow {
  browseFolder(): Promise<string | null>;
  chooseSavePath(name: string): Promise<string | null>;
  /** Opens a document with the system's app, and shows anything that could run in the file manager. */
  openFile(realPath: string): Promise<void>;
  openInEditor(realPath: string, line: number): Promise<void>;
  /** Tells the host which session is on screen, so that it knows whose approvals to raise. */
  showing(sessionId: string | null): void;
  setMenu(items: MenuItem[]): void;
  remote: RemoteControl;
}

/** What a host asks of its window, for a menu item or a notification. */
export type Notice =
  | { type: 'action'; id: string }
  | { type: 'open-session'; id: string }
  | { type: 'open-automations'; id: 'schedules' | 'discovery' };
