import type { Environment } from '../config/home';
import type { SecretStore } from '../config/secret-store';
import type { PolicySources } from '../permissions/folder-policy';

/** What the engine gives to every kind of extension. */
export interface ExtensionServices extends PolicySources {
  secrets: SecretStore;
  /** It knows the system's proxy, and passes no gate: it is for addresses that the user has configured. */
  fetch: typeof fetch;
  /** Opens a page in the user's browser, where the host can. */
  openUrl?: (url: string) => Promise<void>;
  /** Gives a child the PATH of the user's terminal, where the app was started without one. */
  withLoginPath: (env: Environment) => Promise<Environment>;
  /** Says that what `inspect` or `commands` would give has changed, and no file has. */
  onChange(): void;
}
