import { z } from 'zod';
import type { ToolResult as PluginResult } from '../../../resources/plugins/cairn-plugin';
import { translate } from '../../../resources/translations';
import { describeIssues } from '../../errors/user-error';
import { storeImages } from '../../session/images';
import { argumentsSchema } from '../../tools/output-schema';
import { defineTool, ToolError, type Tool, type ToolContext, type ToolResult } from '../../tools/tool';
import type { ToolSet } from '../../tools/tool-set';
import type { Launch, PluginCode, ToolDescription } from './plugin-code';

const resultSchema = z.strictObject({
  text: z.string().optional(),
  images: z.array(z.object({ name: z.string().optional(), data: z.string() })).optional(),
  isError: z.boolean().optional(),
}) satisfies z.ZodType<PluginResult>;

export function toolSetOf(code: PluginCode, launch: Launch): ToolSet {
  const { plugin, main } = launch;
  const prefix = `plugin__${plugin.name.replaceAll('.', '_')}__`;

  const toolOf = async (described: ToolDescription): Promise<Tool> => {
    const { name, description, timeoutSeconds } = described;
    const parameters = { type: 'object', properties: {}, ...described.parameters };

    return defineTool({
      name: prefix + name,
      description,
      parameters,
      schema: await argumentsSchema(parameters),
      subject: (args) => Object.values(args).find((value) => typeof value === 'string') ?? '',

      async run(args, context) {
        const { workspace, signal } = context;
        const request = { method: 'run', input: { name, args }, workspace } as const;
        return resultOf(await code.ask({ ...launch, signal }, request, timeoutSeconds), name, context);
      },
    });
  };

  return {
    prefix,
    hint: plugin.description,

    async load(signal) {
      const { tools, problems } = await code.load({ ...launch, signal });
      const faults = problems.map((problem) => translate('en', problem)).join(' ');
      if (faults && tools.length === 0) throw new ToolError(faults);
      return { tools: await Promise.all(tools.map(toolOf)), instructions: faults || undefined };
    },

    async remembered() {
      const known = await code.known(plugin, main);
      return known?.problems.length === 0
        ? known.tools.map((tool) => ({ ...tool, name: prefix + tool.name }))
        : undefined;
    },
  };
}

async function resultOf(answer: unknown, tool: string, { session }: ToolContext): Promise<ToolResult> {
  const { data, error } = resultSchema.safeParse(
    typeof answer === 'string' ? { text: answer } : (answer ?? {}),
  );
  if (!data) {
    const detail = describeIssues(error.issues);
    throw new ToolError(`${tool} ran, but must return a string or { text, images, isError }. ${detail}`);
  }

  const { text, images = [], isError } = data;
  const given = images.map(({ name = tool, data: base64 }) => ({
    name,
    bytes: Buffer.from(base64, 'base64'),
  }));
  if (given.length === 0) return { output: text || '[No output.]', isError };
  return { output: text || '[The images are attached.]', images: await storeImages(session, given), isError };
}
