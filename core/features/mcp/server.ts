import { mkdir } from 'node:fs/promises';
import type { Phrase } from '../../../resources/translations';
import {
  refusalOf,
  siteOf,
  withSandboxHint,
  type Placement,
  type Purpose,
} from '../../agent/programs/placement';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Environment } from '../../config/home';
import { unlessAborted } from '../../errors/unless-aborted';
import type { KnownKeys } from '../../config/secret-variables';
import { errorText, problemOf, UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { programVariables } from '../../config/other-agents/choices';
import { childEnvironment } from '../../workspace/child-environment';
import type { StartedChild } from '../../workspace/child-process';
import type { ExtensionServices, Services } from '../../agent/services';
import { RememberedCatalog, type Catalog, type Outline } from './catalog';
import type { Caller, Connection, Request } from './connection';
import { Credentials } from './credentials';
import { serverFolder, type UsableServer } from './declared-servers';
import { Asker } from './elicitation';
import { readCatalog } from './listings';
import { hideCodes, hideSecrets } from './secrets';
import { programOf } from './server-program';

const IDLE_MS = 10 * 60_000;

/** A server that has lasted this long has got over its earlier failures. */
const STABLE_MS = 60_000;

/** How long a server is left alone after each failure in a row. */
const BACKOFF_SECONDS = [0, 0, 5, 15, 60, 300];

/** A start that hangs costs its whole timeout, too much to repeat at once, so it counts as this many. */
const HUNG_START_FAILURES = 4;

/** A server that adds tools one by one announces each. */
const RELIST_MS = 500;

/** One server in one folder, for as long as its definition stays the same. It connects when it is needed. */
export class Server {
  /** Why it is not connected, where that is not just for want of use. */
  failure: UserError | undefined;
  /** Set where a sign-in is possible: over HTTP, with no credentials in the definition. */
  readonly credentials: Credentials | undefined;
  readonly remembered: RememberedCatalog;

  /** What the user has typed into its forms' password fields. A server may repeat that in any later result. */
  private readonly typedSecrets = new Set<string>();
  private connection: Connection | undefined;
  private opening: Promise<Connection> | undefined;
  private leaving: Promise<unknown> = Promise.resolve();
  private listing: Promise<Catalog> | undefined;
  private latest: Catalog | undefined;
  private relist: NodeJS.Timeout | undefined;

  /** Of a stdio server: where it runs, or would. */
  private placement: Placement | undefined;
  private refusedToken: string | undefined;
  private isRetired = false;
  private requests = 0;
  private failures = 0;
  private openedAt: number | undefined;
  private usedAt = 0;
  private retryAt = 0;

  constructor(
    readonly declared: UsableServer,
    /** The model providers' keys, as they were last seen. */
    public keys: KnownKeys,
    private readonly services: ExtensionServices & Pick<Services, 'questions'>,
  ) {
    const { target } = declared.definition;
    const isHttp = target.transport !== 'stdio' && target.transport !== 'ws';
    this.credentials =
      isHttp && !target.headers.authorization ? new Credentials(services, target.url) : undefined;
    this.remembered = new RememberedCatalog(services.home, declared);
  }

  get status(): 'idle' | 'starting' | 'ready' | 'signIn' | 'failed' {
    if (this.failure?.problem.message.key === 'mcp.needsSignIn') return 'signIn';
    if (this.opening) return this.openedAt === undefined ? 'starting' : 'ready';
    return this.failure ? 'failed' : 'idle';
  }

  get isRunning(): boolean {
    return this.opening !== undefined;
  }

  readonly hide = (text: string): string =>
    hideCodes(
      hideSecrets(text, [
        ...this.declared.definition.secrets,
        ...(this.credentials?.secrets ?? []),
        ...this.keys,
        ...this.typedSecrets,
      ]),
      this.typedSecrets,
    );

  /** Adds to a failure that the server runs in the sandbox, if it does. */
  explain(failure: Phrase): Phrase {
    return withSandboxHint(failure, this.placement);
  }

  /** The variables that a stdio server gets besides its own. */
  inherited({ extensions }: Pick<WorkspaceSettings, 'extensions'>): Promise<Environment> {
    const { env, shells } = this.services;
    return shells.withLoginPath(childEnvironment({ ...env, ...programVariables(extensions) }, this.keys));
  }

  /** Call this before each use. It stops a process that runs where it no longer should, and throws if none may run. */
  async admit(purpose: Purpose): Promise<void> {
    const { target } = this.declared.definition;
    if (target.transport !== 'stdio') return;

    const { home, programs } = this.services;
    const inherited = await this.inherited(purpose.settings);
    const settings = { ...purpose.settings, workspace: serverFolder(home, purpose.settings.folder) };
    const program = programOf(this.declared, target, inherited, home);
    const placement = await programs.place(program, { ...purpose, settings });
    if (placement.where === 'unapproved') {
      const refusal = refusalOf(program);
      if (!this.isRunning) this.report(refusal);
      throw refusal;
    }

    // Another session's call is not cut short only to give the server more freedom.
    const hasMoved = this.placement !== undefined && siteOf(this.placement) !== siteOf(placement);
    if (hasMoved && siteOf(placement) === 'usual' && this.requests > 0) return;

    this.placement = placement;
    if (hasMoved) await this.stop();
  }

  /** Starts nothing. */
  async outline(): Promise<Outline | undefined> {
    return this.latest ?? this.remembered.read();
  }

  /** It is the same object until the server says that a list has changed. */
  catalog(signal?: AbortSignal): Promise<Catalog> {
    this.usedAt = Date.now();
    return unlessAborted(this.list(), signal);
  }

  askerFor(call: ConstructorParameters<typeof Asker>[1]): Asker {
    const { declared, hide, typedSecrets, services } = this;
    return new Asker({ name: declared.name, hide, typedSecrets, questions: services.questions }, call);
  }

  /** A request is sent again only if the server has turned it away unread. */
  async request<T>(request: Request<T>, caller: Caller): Promise<T> {
    try {
      const answer = await this.send(request, 'call', caller);
      // `cairn mcp login` signs in from another process.
      if (this.status === 'signIn' && (await this.token()) !== this.refusedToken) this.report(undefined);
      return answer;
    } finally {
      this.usedAt = Date.now();
    }
  }

  /** Stops it if it has long been idle, and otherwise makes sure that it answers. A busy server may not, and is left. */
  async tend(): Promise<void> {
    if (this.requests > 0 || this.openedAt === undefined) return;
    await (Date.now() - this.usedAt >= IDLE_MS ? this.stop() : this.connection?.probe());
  }

  /** Forgets its failures too. The next use starts it again. */
  async stop(): Promise<void> {
    this.disconnect();
    this.failure = undefined;
    this.failures = this.retryAt = 0;
    this.services.extensionEvents.emit('changed');
    await this.leaving;
  }

  /** Stops it for good. */
  retire(): Promise<void> {
    this.isRetired = true;
    return this.stop();
  }

  private async send<T>(request: Request<T>, wait: 'startup' | 'call', caller?: Caller): Promise<T> {
    const attempt = async (): Promise<T> =>
      (await unlessAborted(this.connect(), caller?.signal)).send(request, wait, caller);
    this.requests++;

    try {
      return await attempt().catch((error: unknown) =>
        keyOf(error) === 'mcp.sessionGone' ? attempt() : Promise.reject(error),
      );
    } catch (error) {
      if (error instanceof UserError && keyOf(error) === 'mcp.needsSignIn') {
        this.refusedToken = await this.token();
        this.report(error);
      }
      throw error;
    } finally {
      this.requests--;
    }
  }

  private list(): Promise<Catalog> {
    if (this.listing) return this.listing;
    const { definition } = this.declared;

    const listing = this.send((client, options) => readCatalog(client, options, definition), 'startup').then(
      async (catalog) => {
        this.latest = catalog;
        await this.remembered.write(catalog, this.hide);
        this.services.extensionEvents.emit('changed');
        return catalog;
      },
      async (error: unknown) => {
        if (this.listing === listing) {
          // A server that cannot say what it has is of no use, however well it is connected.
          this.listing = undefined;
          if (this.opening && error instanceof UserError) this.lost(error);
        }
        if (this.failure && this.status === 'failed')
          await this.remembered.setFailure(this.explain(this.failure.problem.message));
        throw error;
      },
    );
    return (this.listing = listing);
  }

  private connect(): Promise<Connection> {
    const { name } = this.declared;
    if (this.isRetired) return Promise.reject(new UserError('mcp.stopped', { name }));
    if (!this.opening && Date.now() < this.retryAt) return Promise.reject(this.failure);
    if (this.opening) return this.opening;

    const opening: Promise<Connection> = this.open(() => this.opening === opening);
    this.opening = opening;
    this.failure = undefined;
    this.services.extensionEvents.emit('changed');
    return opening;
  }

  private async open(isWanted: () => boolean): Promise<Connection> {
    const { name, definition } = this.declared;
    const { home, fetch } = this.services;

    const [{ Connection }] = await Promise.all([
      import('./connection'),
      // If this fails, a server that needs the folder says so.
      mkdir(serverFolder(home, null), { recursive: true, mode: PRIVATE_FOLDER }).catch(() => {}),
      // Its last process may hold a port or a lock.
      this.leaving,
    ]).catch((error: unknown) => {
      const why = new UserError('mcp.failed', { name, detail: errorText(error) });
      if (isWanted()) this.lost(why);
      throw why;
    });
    if (!isWanted()) throw new UserError('mcp.stopped', { name });

    const connection = (this.connection = new Connection({
      name,
      definition,
      startProgram: () => this.startProgram(),
      fetch,
      credentials: this.credentials,
      hide: this.hide,
      onListChanged: () => isWanted() && this.listChanged(),
      onLost: (why) => isWanted() && this.lost(why),
    }));
    await connection.open();

    if (isWanted()) this.openedAt = this.usedAt = Date.now();
    this.services.extensionEvents.emit('changed');
    return connection;
  }

  /** It is placed again, since the agent may have changed its folder between `admit` and this start. */
  private async startProgram(): Promise<StartedChild> {
    const { programs } = this.services;
    if (!this.placement) throw new Error('The server was not admitted');

    this.placement = await programs.placeAgain(this.placement);
    return programs.start(this.placement, () => this.stop());
  }

  private listChanged(): void {
    this.listing = undefined;
    this.relist ??= setTimeout(() => {
      this.relist = undefined;
      // A failure shows in its state.
      this.list().catch(() => {});
    }, RELIST_MS).unref();
  }

  private lost(why: UserError): void {
    if (Date.now() - (this.openedAt ?? Infinity) >= STABLE_MS) this.failures = 0;

    // A sign-in may happen at any moment, in another process too.
    if (keyOf(why) !== 'mcp.needsSignIn') {
      this.failures += keyOf(why) === 'mcp.startTimeout' ? HUNG_START_FAILURES : 1;
      this.retryAt =
        Date.now() + 1000 * (BACKOFF_SECONDS[Math.min(this.failures, BACKOFF_SECONDS.length) - 1] ?? 0);
    }
    this.disconnect();
    this.report(why);
  }

  private async token(): Promise<string | undefined> {
    return (await this.credentials?.read())?.tokens?.access_token;
  }

  private report(failure: UserError | undefined): void {
    this.failure = failure;
    this.services.extensionEvents.emit('changed');
  }

  private disconnect(): void {
    clearTimeout(this.relist);
    this.leaving = Promise.all([this.leaving, this.connection?.close()]).then(() => {});
    this.connection = this.opening = this.openedAt = this.listing = this.relist = undefined;
  }
}

function keyOf(error: unknown): string {
  return problemOf(error).message.key;
}
