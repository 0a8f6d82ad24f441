import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import type { FileHistory } from '../history';
import type { Sites } from './sites';
import type { previewSurface } from './views';

/** Where a host serves the window and the mirror. */
export interface HostServer {
  host: string;
  port: number;
}

export type PreviewServices = Pick<
  Services,
  'home' | 'env' | 'projects' | 'sandbox' | 'loadConfig' | 'sessions' | 'shells' | 'settings' | 'approvals'
> & { history: FileHistory };

/** Shows a folder's pages and a session's dev servers to a window. Nothing listens until a window asks. */
export class Previews implements Feature {
  private readonly hostServers = new Set<HostServer>();
  private sites: Sites | undefined;

  constructor(private readonly services: PreviewServices) {}

  async surface(): Promise<ReturnType<typeof previewSurface>> {
    const { previewSurface } = await import('./views');

    return previewSurface(this.services, async () => {
      const { Sites } = await import('./sites');
      return (this.sites ??= new Sites(this.services, this.hostServers));
    });
  }

  /**
   * A host names its server, which no preview may reach. Browsers on other machines get their previews at the
   * same address, until the returned function is called.
   */
  serveBeside(server: HostServer): () => void {
    this.hostServers.add(server);
    return () => {
      this.hostServers.delete(server);
      this.sites?.close((site) => site.beside === server);
    };
  }

  /** The port on loopback that answers for every preview of this machine's own windows, while there is one. */
  get localPort(): number | undefined {
    return this.sites?.localPort;
  }

  async beforeDelete(sessionId: string): Promise<void> {
    this.sites?.close((site) => site.sessionId === sessionId);
  }

  async close(): Promise<void> {
    await this.sites?.shutDown();
  }
}
