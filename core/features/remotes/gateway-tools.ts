import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { errorText } from '../../errors/user-error';
import { argumentsSchema } from '../../tools/output-schema';
import { defineTool, ToolError, type Tool } from '../../tools/tool';
import { subjectOf } from '../mcp';
import { RemoteError, type Connection } from './connection';

/** The gateway itself gives up on a tool after two minutes. */
const CALL_TIMEOUT_MS = 130_000;

const words = z.string().catch('');

const entrySchema = z.object({
  name: z.string(),
  description: words,
  parameters: z.record(z.string(), z.unknown()).catch({}),
});
const resultSchema = z.object({
  success: z.boolean(),
  output: z.unknown().optional(),
  text: words,
  error: words,
});

type Entry = z.infer<typeof entrySchema>;

/** Those of a Shannon server's tools that are on the user's allow list. */
export async function allowedEntries(
  connection: Connection,
  options: { signal?: AbortSignal; timeoutMs?: number },
): Promise<Entry[]> {
  const listed = await connection.json('/api/v1/tools', z.array(z.unknown()), options);
  const entries = listed.flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
  return connection.remote.tools.flatMap((name) => entries.find((entry) => entry.name === name) ?? []);
}

/** Like an MCP server's tool, it declares no effects: it asks, and is denied in plan mode. */
export async function gatewayTool(connection: Connection, entry: Entry, fullName: string): Promise<Tool> {
  const parameters = { properties: {}, ...entry.parameters, type: 'object' };
  const path = `/api/v1/tools/${encodeURIComponent(entry.name)}/execute`;

  return defineTool({
    name: fullName,
    description: connection.hide(entry.description),
    parameters,
    schema: await argumentsSchema(parameters),
    label: phrase('mcp.tool', { server: connection.remote.name, tool: entry.name }),
    subject: subjectOf,

    async run(args, { session, signal }) {
      const body = { arguments: args, session_id: session.id };
      const { success, output, text, error } = await connection
        .json(path, resultSchema, { body, signal, timeoutMs: CALL_TIMEOUT_MS })
        .catch(withDoubt);

      const given = text || (typeof output === 'string' ? output : JSON.stringify(output ?? undefined));
      if (success) return { output: given || 'The tool gave no output.' };
      return { output: error || given || 'The tool failed, and did not say why.', isError: true };
    },
  });
}

function withDoubt(error: unknown): never {
  if (!(error instanceof RemoteError && error.mayPass)) throw error;
  throw new ToolError(`${errorText(error)}\nIt may have taken effect, so check before you try again.`);
}
