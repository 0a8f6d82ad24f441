import type { Feature } from '../agent/feature';
import type { Ask } from '../agent/question-broker';
import type { Clock } from '../agent/clock';
import type { Environment } from '../config/home';
import type { ConfigSources } from '../config/layers';
import type { PreferenceStore } from '../config/preferences';
import type { SecretStore } from '../config/secret-store';
import type { BrowserProgram, PrintPage, RunInPage } from '../features/browser';
import type { Approve } from '../permissions/approval-broker';

/** Everything that differs between the desktop app, the server, the command line and a test. */
export interface Host extends Pick<ConfigSources, 'flags' | 'trust'> {
  env: Environment;
  /** Asks the user to approve a call. Without it, such calls are denied. */
  approve?: Approve;
  /** Puts the model's questions to the user. Without it, the model is told to decide for itself. */
  ask?: Ask;
  /** After this long, a request that nobody has answered is denied, and a question is given up. */
  approvalTimeoutMs?: number;
  /** Node's `fetch` times out after five silent minutes and ignores proxies, so hosts bring their own. */
  fetch?: typeof fetch;
  /** Whether a turn waits for as long as it takes when an endpoint that has worked goes offline. */
  waitsForNetwork?: boolean;
  /** Whether the process stays after a turn, so that there is time for titles, summaries and extraction. */
  outlivesTurns?: boolean;
  /** Whether schedules fire and discovery runs in this process. Any host can list and change them. */
  runsAutomations?: boolean;
  /** How long the user has not touched the computer. Without it, discovery goes by changes to a project's files. */
  userIdleMs?: () => number;
  /** The time that automations go by. */
  clock?: Clock;
  /** Opens a page in the user's browser, for signing in to a server. */
  openUrl?: (url: string) => Promise<void>;
  /** How to start the host's own program as a browser, for a computer that has none. */
  ownBrowser?: BrowserProgram;
  /** Prints a page to PDF. Without it, an installed browser does. */
  printPage?: PrintPage;
  /** Runs the page that draws an Office file for the model. Without it, an installed browser does. */
  runInPage?: RunInPage;
  secrets?: SecretStore;
  preferences?: PreferenceStore;
  /** The host's own tools, and whatever else it attaches to the loop. */
  features?: Feature[];
}
