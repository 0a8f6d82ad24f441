import type { Diagnostic, ServerCapabilities } from 'vscode-languageserver-protocol';
import { clip } from '../../workspace/bounded-text';
import type { LanguageServer } from './language-server';
import { describePosition, linesOf, uriOf } from './source-text';

const MAX_MESSAGE = 500;
const SEVERITIES = ['error', 'error', 'warning', 'note', 'hint'] as const;

/** typescript-language-server pushes in stages and omits a repeat, so that silence means nothing. It has this instead. */
const TSSERVER_COMMAND = 'typescript.tsserverRequest';

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  text: string;
  code?: number;
  category: string;
}

export interface Finding {
  path: string;
  /** `line:column`. */
  position: string;
  severity: (typeof SEVERITIES)[number];
  message: string;
  /** The line that it is on. */
  source: string;
}

/** What is wrong in these files, which are open and in sync. It waits for as long as `signal` lets it. */
export async function findingsIn(
  server: LanguageServer,
  paths: string[],
  signal: AbortSignal,
): Promise<Finding[]> {
  const pull = pullerOf(server, await server.ready, signal);
  await (pull ? server.pushed.idle(signal) : server.pushed.settled(paths, signal));

  const lists = await Promise.all(
    paths.map(async (path) => findingsOf(server, path, pull ? await pull(path) : server.pushed.of(path))),
  );
  return lists.flat();
}

export function describeFinding({ position, severity, message }: Finding, shownPath: string): string {
  return `${shownPath}:${position}: ${severity}: ${message}`;
}

/**
 * The errors in `after` that were not in `before`. Lines move, so an error is known by its words. Of several
 * with the same words, those on a line that has not changed are the old ones.
 */
export function newErrors(before: Finding[], after: Finding[]): Finding[] {
  const byWords = ({ path, message }: Finding): string => `${path} ${message.replace(/(line |:)\d+/g, '')}`;
  const byLine = (finding: Finding): string => `${byWords(finding)} ${finding.source.trim()}`;
  const errorsIn = (findings: Finding[]): Finding[] =>
    findings.filter(({ severity }) => severity === 'error');

  const [old, now] = [errorsIn(before), errorsIn(after)];
  return without(without(now, old, byLine), without(old, now, byLine), byWords);
}

/** Each of `others` cancels one with its key. */
function without(findings: Finding[], others: Finding[], keyOf: (finding: Finding) => string): Finding[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);

  return findings.filter((finding) => {
    const key = keyOf(finding);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

function pullerOf(
  server: LanguageServer,
  { diagnosticProvider, executeCommandProvider }: ServerCapabilities,
  signal: AbortSignal,
): ((path: string) => Promise<Diagnostic[]>) | undefined {
  if (diagnosticProvider) {
    return async (path) => {
      const params = { textDocument: { uri: uriOf(path) }, identifier: diagnosticProvider.identifier };
      const report = await server.request<{ items?: Diagnostic[] }>(
        'textDocument/diagnostic',
        params,
        signal,
      );
      // rust-analyzer answers with its own checks, and pushes the compiler's.
      return [...(report?.items ?? []), ...server.pushed.of(path)];
    };
  }
  if (!executeCommandProvider?.commands.includes(TSSERVER_COMMAND)) return undefined;

  const ask = async (name: string, path: string): Promise<Diagnostic[]> => {
    const params = { command: TSSERVER_COMMAND, arguments: [name, { file: uriOf(path) }] };
    const answer = await server.request<{ body?: TsserverDiagnostic[] }>(
      'workspace/executeCommand',
      params,
      signal,
    );

    return (answer?.body ?? []).map(({ start: { line, offset }, text, code, category }) => {
      const start = { line: line - 1, character: offset - 1 };
      return { range: { start, end: start }, message: text, code, severity: category === 'error' ? 1 : 2 };
    });
  };
  return async (path) => [
    ...(await ask('syntacticDiagnosticsSync', path)),
    ...(await ask('semanticDiagnosticsSync', path)),
  ];
}

function findingsOf(server: LanguageServer, path: string, diagnostics: Diagnostic[]): Finding[] {
  const lines = linesOf(server.documents.open.get(path)?.text ?? '');
  const inOrder = [...diagnostics].sort((a, b) => a.range.start.line - b.range.start.line);

  const findings = inOrder.map(({ range: { start }, severity = 1, message, code }): Finding => {
    const source = lines[start.line] ?? '';
    const text = typeof message === 'string' ? message : message.value;
    return {
      path,
      position: describePosition(start, source),
      severity: SEVERITIES[severity] ?? 'error',
      message: clip(text.replace(/\s+/g, ' '), MAX_MESSAGE) + (code ? ` [${code}]` : ''),
      source,
    };
  });
  return [...new Map(findings.map((each) => [`${each.position} ${each.message}`, each])).values()];
}
