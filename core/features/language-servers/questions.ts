import type * as Protocol from 'vscode-languageserver-protocol';
import { realLocation, shortPath } from '../../files/real-path';
import { ToolError, type ToolContext } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import { describeFinding, findingsIn } from './diagnostics';
import type { LanguageServer } from './language-server';
import {
  describePosition,
  linesOf,
  pathOf,
  positionIn,
  quote,
  readSource,
  uriOf,
  type Target,
} from './source-text';

const MAX_RESULTS = 100;
const MAX_OUTLINE = 300;
const MAX_HOVER = 4000;

/** In the protocol's order, from 1. */
const KINDS = `file module namespace package class method property field constructor enum interface function
  variable constant string number boolean array object key null member struct event operator type`.split(
  /\s+/,
);

/** A question about one file, which is open and in sync. */
export interface Question extends Target, Pick<ToolContext, 'workspace' | 'signal' | 'mayRead'> {
  server: LanguageServer;
  path: string;
  lines: string[];
}

interface Hit {
  uri: string;
  start?: Protocol.Position;
  /** What to say of it, in place of its line. */
  label?: string;
}

type Located = Protocol.Location | Protocol.LocationLink;
type AnySymbol = Protocol.DocumentSymbol | Protocol.SymbolInformation;

export const ANSWERS = {
  definition: async (question) => listHits(await definitionsOf(question), question, 'No definition found.'),

  async references(question) {
    const params = { ...placeOf(question), context: { includeDeclaration: true } };
    const found = await ask<Located[]>(question, 'textDocument/references', params);
    return listHits((found ?? []).map(hitOf), question, 'No references found.');
  },

  async hover(question) {
    const found = await ask<Protocol.Hover>(question, 'textDocument/hover', placeOf(question));
    const parts = [found?.contents ?? []]
      .flat()
      .map((part) => (typeof part === 'string' ? part : part.value));
    const text = parts.join('\n\n').trim();
    if (text === '') return 'The server has nothing to say about this position.';

    // A type or a comment is a piece of the file that defines it.
    const { definitionProvider } = await question.server.ready;
    const sources = definitionProvider ? await definitionsOf(question) : [];
    if ((await readable(sources, question)).length < sources.length)
      throw new ToolError('This is defined in a file that you may not read.');
    return clip(text, MAX_HOVER);
  },

  async symbols(question) {
    const params = { textDocument: { uri: uriOf(question.path) } };
    const found = await ask<AnySymbol[]>(question, 'textDocument/documentSymbol', params);
    return bounded(outline(found ?? [], ''), MAX_OUTLINE) || 'No symbols found.';
  },

  async workspace_symbols(question) {
    const query = question.symbol;
    if (!query) throw new ToolError('Give the symbol to look for, or a part of its name.');

    const found = await ask<Protocol.WorkspaceSymbol[]>(question, 'workspace/symbol', { query });
    const hits = (found ?? []).map(({ name, kind, location }) => ({
      uri: location.uri,
      start: 'range' in location ? location.range.start : undefined,
      label: `${KINDS[kind - 1] ?? 'symbol'} ${quote(name)}`,
    }));
    return listHits(hits, question, 'No symbols found.');
  },

  async diagnostics({ server, path, workspace, signal }) {
    const findings = (await findingsIn(server, [path], signal)).filter(({ severity }) => severity !== 'hint');
    const errorsFirst = findings.sort(
      (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
    );
    const lines = errorsFirst.map((finding) => describeFinding(finding, shortPath(workspace, path)));
    return bounded(lines, MAX_RESULTS) || 'No errors or warnings.';
  },
} satisfies Record<string, (question: Question) => Promise<string>>;

export function bounded(lines: string[], limit: number, total = lines.length): string {
  return [...lines.slice(0, limit), ...(total > limit ? [`[${total - limit} more.]`] : [])].join('\n');
}

function ask<R>({ server, signal }: Question, method: string, params: object): Promise<R | null> {
  return server.request<R>(method, params, signal);
}

function placeOf(question: Question): Protocol.TextDocumentPositionParams {
  return { textDocument: { uri: uriOf(question.path) }, position: positionIn(question.lines, question) };
}

async function definitionsOf(question: Question): Promise<Hit[]> {
  const found = await ask<Located | Located[]>(question, 'textDocument/definition', placeOf(question));
  return [found ?? []].flat().map(hitOf);
}

function hitOf(located: Located): Hit {
  if ('targetUri' in located) return { uri: located.targetUri, start: located.targetSelectionRange.start };
  return { uri: located.uri, start: located.range.start };
}

/** A server reads what it likes, and the model hears only of what it could have read itself. */
async function readable(hits: Hit[], { mayRead }: Question): Promise<Hit[]> {
  const allowed = new Set<string>();

  for (const uri of new Set(hits.map((hit) => hit.uri))) {
    const path = pathOf(uri);
    if (path === undefined || (mayRead(path) && mayRead(await realLocation(path)))) allowed.add(uri);
  }
  return hits.filter(({ uri }) => allowed.has(uri));
}

async function listHits(hits: Hit[], question: Question, ifNone: string): Promise<string> {
  const allowed = await readable(hits, question);
  const texts = new Map<string, string[]>();
  const lines: string[] = [];

  for (const { uri, start, label } of allowed.slice(0, MAX_RESULTS)) {
    const path = pathOf(uri);
    // A hit is worth naming also where its line cannot be quoted.
    if (path && !texts.has(uri)) texts.set(uri, linesOf((await readSource(path).catch(() => '')) ?? ''));

    const text = start && texts.get(uri)?.[start.line];
    const location = [
      path ? shortPath(question.workspace, path) : uri,
      start && describePosition(start, text),
    ];
    lines.push(`${location.filter(Boolean).join(':')}: ${label ?? quote(text)}`);
  }

  const withheld = hits.length - allowed.length;
  const note = withheld > 0 ? `[${withheld} in files that you may not read.]` : '';
  return [bounded(lines, MAX_RESULTS, allowed.length), note].filter(Boolean).join('\n') || ifNone;
}

function outline(symbols: AnySymbol[], indent: string): string[] {
  const lineOf = (symbol: AnySymbol): number =>
    ('location' in symbol ? symbol.location.range : symbol.selectionRange).start.line + 1;

  return [...symbols]
    .sort((a, b) => lineOf(a) - lineOf(b))
    .flatMap((symbol) => [
      `${indent}${lineOf(symbol)}: ${KINDS[symbol.kind - 1] ?? 'symbol'} ${quote(symbol.name)}`,
      ...outline(('children' in symbol && symbol.children) || [], `${indent}  `),
    ]);
}
