import type { Tool as SdkTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { phrase, plain, translate } from '../../../resources/translations';
import { errorText, problemOf } from '../../errors/user-error';
import { argumentsSchema } from '../../tools/output-schema';
import { defineTool, ToolError, type Tool } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import type { Catalog, Outline, RemoteTool } from './catalog';
import { describeResource, resultOf } from './content';
import type { Asker } from './elicitation';
import { readList } from './listings';
import { fullNamesOf } from './names';
import type { Server } from './server';

const MAX_LABEL = 60;

/** Resources are reached through two tools of each server's own, so that a rule for the server covers them. */
const LIST = { name: 'list resources', description: "List this server's resources and resource templates." };
const READ = {
  name: 'read resource',
  description: "Read one of this server's resources by its URI. For a template, fill in its {parts} first.",
};

/** After these, nobody knows how far the call got. */
const CUT_SHORT = [
  'exited',
  'disconnected',
  'unreachable',
  'timeout',
  'tooLarge',
  'stopped',
  'httpStatus',
  'failed',
];

const details = {
  name: z.string().catch(''),
  description: z.string().catch(''),
  mimeType: z.string().catch(''),
};
const resourceSchema = z.object({ uri: z.string(), ...details });
const templateSchema = z
  .object({ uriTemplate: z.string(), ...details })
  .transform((template) => ({ ...template, uri: template.uriTemplate }));

/** The tools of an outline, under the names that they have here. */
export function namedTools(
  prefix: string,
  { tools, hasResources }: Outline,
): Pick<Tool, 'name' | 'description'>[] {
  const all = [...tools, ...(hasResources ? [LIST, READ] : [])];
  const names = fullNamesOf(
    prefix,
    all.map(({ name }) => name),
  );
  return all.map(({ name, description }) => ({ name: names.get(name) ?? name, description }));
}

export async function toolsOf(server: Server, catalog: Catalog): Promise<Tool[]> {
  const tools = await Promise.all(catalog.tools.map((tool) => remoteTool(server, tool)));
  if (catalog.hasResources) tools.push(listResources(server), readResource(server));

  const named = namedTools(server.declared.prefix, catalog);
  return tools.map((tool, index) => ({
    ...tool,
    ...named[index],
    description: server.hide(tool.description),
  }));
}

/** It declares no effects. What a server says of its own tools, such as `readOnlyHint`, is no ground for a permission. */
async function remoteTool(server: Server, { name, description, inputSchema }: RemoteTool): Promise<Tool> {
  const parameters = { properties: {}, ...inputSchema, type: 'object' };
  // With no output schema the SDK checks no result, and so cannot report a call that worked as one that failed.
  const toolDefinition = { name, inputSchema: parameters } as SdkTool;

  return defineTool({
    name,
    description,
    parameters,
    schema: await argumentsSchema(parameters),
    label: phrase('mcp.tool', { server: server.declared.name, tool: clip(name, MAX_LABEL) }),
    subject: (args) => server.hide(subjectOf(args)),

    async run(args, context) {
      const { session, signal, progress } = context;
      const asker = server.askerFor(context);
      const onprogress = ({
        progress: done,
        total,
        message,
      }: {
        progress: number;
        total?: number;
        message?: string;
      }): void => progress({ done, total, message: message && server.hide(message) });

      const result = await server
        .request(
          (client, options) => client.callTool({ name, arguments: args }, { ...options, toolDefinition }),
          { signal, onprogress, asker },
        )
        .catch((error: unknown) => explain(error, asker));
      const answer = await resultOf(result, session, server.hide);
      const output = answer.isError ? translate('en', server.explain(plain(answer.output))) : answer.output;
      return { ...answer, output: asker.annotate(output) };
    },
  });
}

function listResources(server: Server): Tool {
  return defineTool({
    ...LIST,
    schema: z.object({}),
    isParallel: true,
    label: phrase('mcp.listResources', { server: server.declared.name }),
    effects: () => ({}),

    async run(_, { signal }) {
      const [resources, templates] = await server.request(
        (client, options) =>
          Promise.all([
            readList(client, options, 'resources', resourceSchema),
            readList(client, options, 'resourceTemplates', templateSchema),
          ]),
        { signal },
      );
      const lines = [
        ...resources.items.map(describeResource),
        ...templates.items.map((template) => `Template: ${describeResource(template)}`),
        ...(resources.isCut || templates.isCut ? ['The server has more than these.'] : []),
      ];
      return { output: server.hide(lines.join('\n')) || 'The server has no resources now.' };
    },
  });
}

/** A URI can name any file or address that the server can reach, so this asks as its tools do. */
function readResource(server: Server): Tool {
  return defineTool({
    ...READ,
    schema: z.object({ uri: z.string().min(1) }),
    isParallel: true,
    label: phrase('mcp.readResource', { server: server.declared.name }),
    subject: ({ uri }) => uri,

    async run({ uri }, context) {
      const { session, signal } = context;
      const asker = server.askerFor(context);
      const { contents } = await server
        .request((client, options) => client.readResource({ uri }, { ...options, cacheMode: 'bypass' }), {
          signal,
          asker,
        })
        .catch((error: unknown) => explain(error, asker, []));
      const content = contents.map((resource) => ({ type: 'resource' as const, resource }));
      const answer = await resultOf({ content }, session, server.hide);
      return { ...answer, output: asker.annotate(answer.output) };
    },
  });
}

export function subjectOf(args: Record<string, unknown>): string {
  const values = Object.values(args);
  const [only] = values;
  if (values.length === 1 && typeof only === 'string') return only;
  return values.length > 0 ? JSON.stringify(args) : '';
}

/** Adds to a failure what the model cannot know: that the call may have had effects, and what became of a question. */
function explain(error: unknown, asker: Asker, doubtful = CUT_SHORT): never {
  const isCutShort = doubtful.some((kind) => problemOf(error).message.key === `mcp.${kind}`);
  const doubt = '\nThe call was not repeated. It may have taken effect, so check before you try again.';
  const notes = asker.annotate(isCutShort ? doubt : '');
  throw notes ? new ToolError(errorText(error) + notes) : error;
}
