import { z } from 'zod';
import { phrase, plain, type Phrase } from '../../../../resources/translations';
import { notify, type Turn } from '../../../agent/turn';
import { variable as variableOf, type Environment } from '../../../config/home';
import { UserError } from '../../../errors/user-error';
import { isObject, parseJson } from '../../../model/json';
import { isLoopback } from '../../../permissions/network';
import { hostOf } from '../../../permissions/network';
import { defineTool, type Tool, type ToolResult } from '../../../tools/tool';
import { urlSchema, webAddress, decodeBody, download } from '../../web';
import { clip } from '../../../workspace/bounded-text';
import { childEnvironment } from '../../../workspace/child-environment';
import type { WorkflowNode } from '../format';
import { asText } from '../values';

const TIMEOUT_MS = 600_000;
const MAX_COMPLAINT = 600;

/** It must fit in a header, and masking a shorter one would garble other text. */
const KEY = /^[!-~]{8,}$/;

/** Coze's address for running a workflow, on whichever host. It reports a failure in the body of a 200. */
const COZE_RUN = /\/v1\/workflow\/run\/?$/;

const schema = z.object({
  url: urlSchema,
  body: z.record(z.string(), z.unknown()),
  key_variable: z.string().optional(),
});
type Args = z.infer<typeof schema>;

/** The keys that these nodes would send, by their variables. None of Cairn's `own` may be among them. */
export function keysToSend(nodes: WorkflowNode[], env: Environment, own: string[]): Map<string, string> {
  const entries = nodes.flatMap(({ type, with: { keyVariable: variable } = {} }): [string, string][] => {
    if (type !== 'remote' || typeof variable !== 'string' || variable === '') return [];

    const key = Object.hasOwn(env, variable) ? variableOf(env, variable)?.trim() : undefined;
    if (!key || !KEY.test(key)) throw new UserError('workflow.noKey', { variable }, 'settings');
    if (!(variable in childEnvironment({ [variable]: key }, { own })))
      throw new UserError('workflow.foreignKey', { variable }, 'settings');
    return [[variable, key]];
  });
  return new Map(entries);
}

/** Its arguments name the key's variable, so the key itself is in no log, hook or approval. */
export function hostedAgentTool(turn: Turn, keys: Map<string, string>): Tool {
  const told = new Set<string>();

  return defineTool({
    name: 'hosted_agent',
    description: 'Post JSON to an agent that is hosted elsewhere.',
    schema,
    isParallel: true,
    label: phrase('tool.hosted_agent'),
    deed: 'fetch',
    subject: (args) => `POST ${args.url}${args.key_variable ? ` $${args.key_variable}` : ''}`,

    effects(args) {
      const { hostname: host, protocol } = webAddress(args.url);
      if (args.key_variable && protocol !== 'https:' && !isLoopback(host))
        throw new UserError('workflow.plainKey', { host });

      // A rule that the user saves then covers this one variable, at this one host.
      return {
        host: hostOf(webAddress(args.url)),
        action: { target: targetOf(args), reason: reasonFor(args) },
      };
    },

    preview: async (args) => ({
      basis: '',
      summary: [
        plain(`POST ${webAddress(args.url).href}`),
        ...(args.key_variable ? [reasonFor(args)] : []),
        plain(JSON.stringify(args.body)),
      ],
    }),

    async run(args, context) {
      const url = webAddress(args.url);
      const key = keys.get(args.key_variable ?? '');
      // The mode or a rule may have let it through unasked.
      if (key && !told.has(targetOf(args))) notify(turn, 'warning', reasonFor(args));
      told.add(targetOf(args));

      const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
      const request = {
        method: 'POST',
        headers,
        body: JSON.stringify(args.body),
        redirect: 'manual',
      } as const;
      const answer = await download(url, { ...request, timeout: TIMEOUT_MS }, context);
      const text = context.hideKeys(
        (await decodeBody(answer.bytes, answer.headers.get('content-type') ?? ''))?.text ?? '',
      );

      if (answer.status >= 300) throw refusal(url, answer.status, text);
      return COZE_RUN.test(url.pathname) ? cozeResult(url, text) : { output: text, isCut: answer.isCut };
    },
  });
}

function targetOf({ url, key_variable: variable }: Args): string {
  return `${webAddress(url).hostname}${variable ? ` ${variable}` : ''}`;
}

function reasonFor({ url, key_variable: variable }: Args): Phrase {
  const { host } = webAddress(url);
  return variable ? phrase('workflow.sendsKey', { variable, host }) : phrase('reason.httpChange', { host });
}

function cozeResult(url: URL, text: string): ToolResult {
  const body = parseJson(text);
  if (!isObject(body) || typeof body.code !== 'number') return { output: text };

  if (body.code !== 0) throw refusal(url, body.code, asText(body.msg));
  if (body.interrupt_data) throw new UserError('node.wantsReply', { host: url.host });
  return { output: asText(body.data ?? text) };
}

function refusal({ host }: URL, status: number, text: string): UserError {
  return new UserError('node.badStatus', { host, status, detail: clip(text, MAX_COMPLAINT) });
}
