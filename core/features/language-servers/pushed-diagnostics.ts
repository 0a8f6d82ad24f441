import { setTimeout as delay } from 'node:timers/promises';
import type { Diagnostic, PublishDiagnosticsParams } from 'vscode-languageserver-protocol';
import { pathOf } from './source-text';

/** A server publishes in bursts: syntax first, then types, then the files that depend on this one. */
const QUIET_MS = 300;
const POLL_MS = 20;

/** What a server has said of its own accord, and whether it has finished saying it. The protocol has no word for that. */
export class PushedDiagnostics {
  private readonly published = new Map<string, Diagnostic[]>();
  /** The files that have changed since it last spoke of them. */
  private readonly awaited = new Set<string>();
  private readonly tasks = new Set<string | number>();
  private lastActivity = 0;

  of(path: string): Diagnostic[] {
    return this.published.get(path) ?? [];
  }

  noteChange(path: string, how: 'sent' | 'closed' | 'unopened'): void {
    this.lastActivity = performance.now();
    if (how === 'sent') this.awaited.add(path);
    if (how !== 'closed') return;

    this.awaited.delete(path);
    this.published.delete(path);
  }

  notePublished(
    { uri, version, diagnostics }: PublishDiagnosticsParams,
    versionOf: (path: string) => number | undefined,
  ): void {
    const path = pathOf(uri);
    const current = path === undefined ? undefined : versionOf(path);
    if (path === undefined || current === undefined || (version ?? current) < current) return;

    this.published.set(path, diagnostics);
    this.awaited.delete(path);
    this.lastActivity = performance.now();
  }

  noteProgress(token: string | number, kind: unknown): void {
    if (kind === 'begin') this.tasks.add(token);
    if (kind === 'end' && this.tasks.delete(token)) this.lastActivity = performance.now();
  }

  /** Resolves when it has no work in progress, such as indexing. */
  async idle(signal: AbortSignal): Promise<void> {
    while (this.tasks.size > 0) await delay(POLL_MS, undefined, { signal });
  }

  /** Resolves when it has spoken of each changed file and then fallen quiet. */
  async settled(paths: string[], signal: AbortSignal): Promise<void> {
    const isUnsettled = (): boolean =>
      this.tasks.size > 0 ||
      paths.some((path) => this.awaited.has(path)) ||
      performance.now() - this.lastActivity < QUIET_MS;

    try {
      while (isUnsettled()) await delay(POLL_MS, undefined, { signal });
    } finally {
      // Some servers say nothing where nothing has changed. One wait for such a file is enough.
      for (const path of paths) if (this.published.has(path)) this.awaited.delete(path);
    }
  }
}
