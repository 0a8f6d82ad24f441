import { basename } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import { isInside, realLocation, shortPath } from '../../files/real-path';
import { isObject } from '../../model/json';
import type { Session } from '../../session/session';
import { describeMissing, respelling } from '../../tools/path-spelling';
import { defineTool, resolvePath, ToolError, type Tool } from '../../tools/tool';
import { withDeadline } from '../../workspace/deadline';
import type { Launch } from './launch';
import { ANSWERS } from './questions';
import type { Placed, RunningServers } from './running-servers';
import { linesOf, readSource } from './source-text';

const ANSWER_SECONDS = 30;

/** While a server indexes, it answers as if half the project were not there. */
const INDEXING_MS = 15_000;

const argumentsSchema = z.object({
  operation: z.enum(['definition', 'references', 'hover', 'symbols', 'workspace_symbols', 'diagnostics']),
  file_path: z.string().min(1).describe('For workspace_symbols, any file in the language'),
  line: z.int().min(1).optional().describe('Counting from 1'),
  symbol: z.string().trim().max(200).optional().describe('The name on that line, or the one to search for'),
  column: z.int().min(1).optional().describe('Counting from 1; not needed with symbol'),
});

/** Models know these from Claude Code's tool. */
const OTHER_NAMES = new Map<unknown, string>([
  ['goToDefinition', 'definition'],
  ['findReferences', 'references'],
  ['documentSymbol', 'symbols'],
  ['workspaceSymbol', 'workspace_symbols'],
]);

const schema = z.preprocess((given) => {
  if (!isObject(given)) return given;

  const { operation, filePath, character, query, ...ours } = given;
  const theirs = { file_path: filePath, column: character, symbol: query };
  const named = Object.entries(theirs).filter(([, value]) => value !== undefined);
  return { operation: OTHER_NAMES.get(operation) ?? operation, ...Object.fromEntries(named), ...ours };
}, argumentsSchema);

/** What the tool must know of a session's servers. The gate asks without waiting, so it is found out beforehand. */
export interface SessionServers {
  launchFor(session: Session, path: string): Launch | undefined;
  /** It may ask the user. */
  place(session: Session, launch: Launch): Promise<Placed>;
  needsApproval(session: Session, launch: Launch): boolean;
  noteApproved(session: Session, launch: Launch): void;
  /** Whether any server is installed and switched on. */
  hasAny(session: Session): boolean;
  /** Why no server takes this file, and what the user can do about it. */
  whyNone(session: Session, path: string): string;
}

export function lspTool(servers: RunningServers, known: SessionServers): Tool {
  return defineTool({
    name: 'lsp',
    description:
      "Ask a language server for a symbol's definition, references or type (hover), the symbols of a file or " +
      "of the workspace, or a file's errors (diagnostics).",
    schema,
    isSetUp: (_, session) => known.hasAny(session),
    label: phrase('tool.lsp'),
    subject: ({ operation, file_path, symbol }, workspace) =>
      [operation, symbol, shortPath(workspace, resolvePath(workspace, file_path))].filter(Boolean).join(' '),

    respell: respelling('file_path'),
    effects({ file_path }, workspace, session) {
      const path = resolvePath(workspace, file_path);
      const launch = known.launchFor(session, path);
      return {
        reads: [path],
        starts: launch && known.needsApproval(session, launch) ? launch.line : undefined,
      };
    },

    async run({ operation, file_path, ...target }, context) {
      const { session, workspace } = context;
      const given = resolvePath(workspace, file_path);
      const path = await realLocation(given);
      const launch = known.launchFor(session, given);

      if (!launch) throw new ToolError(`${known.whyNone(session, given)} Use grep for ${basename(given)}.`);
      known.noteApproved(session, launch);
      if (!isInside(workspace, path)) throw new ToolError(`${path} is outside the workspace. Use read_file.`);

      const text = await readSource(path);
      if (text === undefined) throw new ToolError(await describeMissing(path, context));

      const placed = await known.place(session, launch);
      const output = await servers.use(placed, context.signal, (server) => {
        const late = (): Error =>
          new UserError('lsp.timedOut', { name: launch.name, seconds: ANSWER_SECONDS });

        return withDeadline(ANSWER_SECONDS * 1000, late, context.signal, async (signal) => {
          await server.documents.sync([path]);
          const isIndexed = await withDeadline(INDEXING_MS, late, signal, (over) =>
            server.pushed.idle(over),
          ).then(
            () => true,
            () => false,
          );

          const answer = await ANSWERS[operation]({
            ...context,
            ...target,
            server,
            path,
            lines: linesOf(text),
            signal,
          });
          return isIndexed ? answer : `${answer}\n[The server is still busy, so this may be incomplete.]`;
        });
      });
      return { output };
    },
  });
}
