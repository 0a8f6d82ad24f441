import { basename } from 'node:path';
import type * as Protocol from 'vscode-languageserver-protocol/node';
import { withSandboxHint, type Placement } from '../../agent/programs/placement';
import { isLayer } from '../../config/config-file';
import { unlessAborted } from '../../errors/unless-aborted';
import { errorText, UserError } from '../../errors/user-error';
import { clip } from '../../workspace/bounded-text';
import type { StartedChild } from '../../workspace/child-process';
import { StderrTail } from '../../workspace/stderr-tail';
import { withDeadline } from '../../workspace/deadline';
import type { Pooled } from '../../workspace/process-pool';
import { Documents } from './documents';
import type { Launch } from './launch';
import { PushedDiagnostics } from './pushed-diagnostics';
import { uriOf } from './source-text';

const MAX_DETAIL = 600;

/** With these a server says that things changed as it worked, and that it should be asked again. */
const ASK_AGAIN = new Set<unknown>([-32801, -32802]);
const MAX_ATTEMPTS = 4;

const CAPABILITIES: Protocol.ClientCapabilities = {
  window: { workDoneProgress: true },
  workspace: { configuration: true, didChangeWatchedFiles: { dynamicRegistration: true }, symbol: {} },
  textDocument: {
    synchronization: { didSave: true },
    hover: { contentFormat: ['markdown', 'plaintext'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    publishDiagnostics: { versionSupport: true },
    diagnostic: {},
  },
};

/** One running language server, for one folder. */
export class LanguageServer implements Pooled {
  readonly pushed = new PushedDiagnostics();
  readonly documents: Documents;
  /** Rejects, with the reason, if it does not come up. */
  readonly ready: Promise<Protocol.ServerCapabilities>;
  isReady = false;

  private readonly connection: Protocol.MessageConnection;
  private readonly ended = new AbortController();
  private readonly stderrTail: StderrTail;

  constructor(
    readonly launch: Launch,
    private readonly placement: Placement,
    private readonly child: StartedChild,
    private readonly protocol: typeof Protocol,
    /** `failure` is missing where it was stopped on purpose. */
    private readonly onEnd: (failure?: UserError) => void,
  ) {
    const { stdin, stdout, stderr } = this.child.process;
    this.stderrTail = new StderrTail(stderr);
    if (!stdin || !stdout) throw this.failure('it could not be started');

    this.child.exited.then(
      ({ code, signal }) => this.end(this.failure(signal ?? `exit code ${code}`)),
      (error: unknown) => this.end(this.failure(errorText(error))),
    );

    // A write to a server that has died would be an unhandled rejection inside the library. Its exit reports it.
    const writer = new protocol.StreamMessageWriter(stdin);
    const write = writer.write.bind(writer);
    writer.write = (message) => write(message).catch(() => {});

    this.connection = protocol.createMessageConnection(new protocol.StreamMessageReader(stdout), writer);
    this.documents = new Documents(
      launch,
      (method, params) => this.send(() => this.connection.sendNotification(method, params)),
      (path, how) => this.pushed.noteChange(path, how),
    );
    this.listen();

    this.ready = this.initialize();
    this.ready.catch((error: unknown) => {
      this.end(this.failure(errorText(error)));
      return this.child.stop();
    });
  }

  get hasEnded(): boolean {
    return this.ended.signal.aborted;
  }

  async request<R>(method: string, params: object, signal: AbortSignal, attempt = 1): Promise<R | null> {
    const source = new this.protocol.CancellationTokenSource();
    const cancel = (): void => source.cancel();
    signal.addEventListener('abort', cancel, { once: true });

    try {
      return await unlessAborted(
        this.send(() => this.connection.sendRequest<R | null>(method, params, source.token)),
        signal,
      );
    } catch (error) {
      if (!(error instanceof this.protocol.ResponseError)) throw error;
      if (!ASK_AGAIN.has(error.code) || attempt === MAX_ATTEMPTS) {
        const detail = clip(error.message, MAX_DETAIL);
        throw new UserError('lsp.refused', { name: this.launch.name, method, detail });
      }
      await this.pushed.idle(signal);
      return await this.request(method, params, signal, attempt + 1);
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  /** It holds nothing that is not on disk, so there is nothing to ask it to save. */
  stop(): Promise<void> {
    this.end();
    return this.child.stop();
  }

  /** Once the pipes have closed, only the exit can say why, so this waits for that. */
  private send<T>(message: () => Promise<T>): Promise<T> {
    const sent = (async () => message())().catch((error: unknown) =>
      error instanceof this.protocol.ConnectionError ? new Promise<never>(() => {}) : Promise.reject(error),
    );
    return unlessAborted(sent, this.ended.signal);
  }

  private listen(): void {
    const { connection, pushed, launch } = this;

    connection.onNotification(
      'textDocument/publishDiagnostics',
      (params: Protocol.PublishDiagnosticsParams) =>
        pushed.notePublished(params, (path) => this.documents.open.get(path)?.version),
    );
    connection.onUnhandledProgress(({ token, value }) =>
      pushed.noteProgress(token, isLayer(value) && value.kind),
    );
    connection.onRequest('workspace/configuration', ({ items }: Protocol.ConfigurationParams) =>
      items.map(({ section }) => settingAt(launch.definition.settings, section)),
    );
    // A server changes no file through us: that would pass no gate.
    connection.onRequest((method) => (method === 'workspace/applyEdit' ? { applied: false } : null));
    connection.listen();
  }

  private async initialize(): Promise<Protocol.ServerCapabilities> {
    const { workspace, definition } = this.launch;
    const { initializationOptions, settings, startupTimeout } = definition;
    const uri = uriOf(workspace);
    const params: Protocol.InitializeParams = {
      // The sandbox hides our process, and a server that cannot find its client exits.
      processId: this.placement.where === 'sandbox' ? null : process.pid,
      clientInfo: { name: 'Cairn' },
      rootUri: uri,
      workspaceFolders: [{ uri, name: basename(workspace) }],
      capabilities: CAPABILITIES,
      initializationOptions,
    };

    const late = (): Error => new Error(`no answer in ${startupTimeout / 1000} s`);
    const result = await withDeadline(startupTimeout, late, undefined, (signal) =>
      this.request<Protocol.InitializeResult>('initialize', params, signal),
    ).catch((error: unknown) => {
      this.end(this.failure(errorText(error)));
      throw this.ended.signal.reason;
    });

    await this.send(() => this.connection.sendNotification('initialized', {}));
    if (settings !== undefined)
      await this.send(() =>
        this.connection.sendNotification('workspace/didChangeConfiguration', { settings }),
      );
    this.isReady = true;
    return result?.capabilities ?? {};
  }

  private failure(how: string): UserError {
    const detail = this.stderrTail.summary(how);
    const { problem } = new UserError('lsp.failed', { name: this.launch.name, detail });
    return UserError.of({ ...problem, message: withSandboxHint(problem.message, this.placement) });
  }

  private end(failure?: UserError): void {
    if (this.hasEnded) return;

    this.ended.abort(failure ?? new UserError('lsp.stopped', { name: this.launch.name }));
    this.connection.dispose();
    this.onEnd(failure);
  }
}

/** `python.analysis` may be one key, or one inside another. */
function settingAt(settings: unknown, section = ''): unknown {
  if (isLayer(settings) && section in settings) return settings[section];

  const keys = section.split('.').filter(Boolean);
  return keys.reduce((node, key) => (isLayer(node) ? node[key] : undefined), settings) ?? null;
}
