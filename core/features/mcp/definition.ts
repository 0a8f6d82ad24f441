import { resolve } from 'node:path';
import { phrase } from '../../../resources/translations';
import { userHomeOf, type Environment } from '../../config/home';
import { folderVariables } from '../../config/variables';
import { isProgram, type Entry, type Fault } from './entry';
import { namedArguments, secretsAmong } from './secrets';
import type { Variables, VariableSources } from './variables';

/** `npx` and `uvx` download a server the first time. */
const STARTUP_SECONDS = 60;
const CALL_SECONDS = 300;

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;

export interface Program {
  transport: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  isCwdChosen: boolean;
  /** What it gets beyond the environment of any child. */
  env: Environment;
}

export interface Endpoint {
  /** `either` is HTTP or, if the server will not have that, SSE. */
  transport: 'http' | 'sse' | 'either' | 'ws';
  url: string;
  headers: Record<string, string>;
  oauth: {
    clientId?: string;
    clientSecret?: string;
    clientMetadataUrl?: string;
    callbackPort?: number;
    scope?: string;
  };
}

/** All that it takes to reach a server. It holds secrets, and so is never shown or saved. */
export interface Definition {
  target: Program | Endpoint;
  startupSeconds: number;
  callSeconds: number;
  enabledTools: string[] | undefined;
  disabledTools: string[];
  /** The folder that the server is told to work in. */
  root: string | undefined;
  secrets: string[];
}

export interface Surroundings extends VariableSources {
  folder: string | null;
  pluginRoot: string | undefined;
}

/** Throws a `UserError` for a variable that it cannot fill in. */
export function define(entry: Entry, variables: Variables, around: Surroundings): Definition | Fault {
  const target = isProgram(entry) ? programOf(entry, variables, around) : endpointOf(entry, variables);
  if ('detail' in target) return target;

  const named: [string, string | undefined][] =
    target.transport === 'stdio'
      ? [...Object.entries(target.env), ...namedArguments(target.args)]
      : [...Object.entries(target.headers), ['', target.url], ['secret', target.oauth.clientSecret]];

  return {
    target,
    startupSeconds: entry.startup_timeout_sec ?? entry.startup_timeout_ms ?? STARTUP_SECONDS,
    callSeconds: entry.tool_timeout_sec ?? CALL_SECONDS,
    enabledTools: entry.enabled_tools,
    disabledTools: entry.disabled_tools,
    root: entry.roots ? (around.folder ?? undefined) : undefined,
    secrets: secretsAmong([...named, ...variables.used].map(([name, value = '']) => [name, value])),
  };
}

function programOf(entry: Entry, variables: Variables, around: Surroundings): Program {
  const { env, workspace, pluginRoot } = around;
  const path = (written: string): string =>
    variables.expand(written.replace(/^~(?=[\\/]|$)/, () => userHomeOf(env)));
  const passedOn = entry.env_vars.map((name) => [name, variables.optional(name)] as const);

  return {
    transport: 'stdio',
    command: path(entry.command ?? ''),
    args: entry.args.map((argument) => variables.expand(argument)),
    cwd: resolve(workspace, path(entry.cwd ?? '.')),
    isCwdChosen: entry.cwd !== undefined,
    env: {
      ...folderVariables(workspace, pluginRoot),
      ...Object.fromEntries(passedOn.filter(([, value]) => value !== undefined)),
      ...expandValues(entry.env, variables),
    },
  };
}

function endpointOf(entry: Entry, variables: Variables): Endpoint | Fault {
  const written = variables.expand(entry.url ?? '');
  const url = /^(http|ws)s?:\/\//i.test(written) && URL.canParse(written) ? new URL(written) : undefined;
  if (!url)
    return {
      keys: ['url'],
      detail: phrase('hint.serverUrl'),
    };

  const headers = headersOf(entry, variables, url);
  const [bad] =
    Object.entries(headers).find(([name, value]) => !HEADER_NAME.test(name) || !HEADER_VALUE.test(value)) ??
    [];
  if (bad !== undefined) return { keys: ['headers', bad], detail: phrase('hint.header') };

  const { clientId = entry.oauth.client_id, clientSecret, clientMetadataUrl, callbackPort } = entry.oauth;
  const given = entry.type === undefined || entry.type === 'stdio' ? 'either' : entry.type;
  url.username = url.password = url.hash = '';

  return {
    transport: url.protocol.startsWith('ws') ? 'ws' : given,
    url: url.href,
    headers,
    oauth: {
      clientId: clientId && variables.expand(clientId),
      clientSecret: clientSecret && variables.expand(clientSecret),
      clientMetadataUrl,
      callbackPort,
      scope: entry.scopes.join(' ') || undefined,
    },
  };
}

/** The names are in lower case. */
function headersOf(entry: Entry, variables: Variables, { username, password }: URL): Record<string, string> {
  const { bearer_token_env_var: bearer } = entry;
  const login = new URLSearchParams(`=${username}:${password}`.replace(/[+&]/g, encodeURIComponent)).get('');

  const headers = Object.entries({
    // `fetch` refuses an address that holds a password.
    ...(username && { authorization: `Basic ${Buffer.from(login ?? '').toString('base64')}` }),
    ...expandValues({ ...entry.http_headers, ...entry.headers }, variables),
    ...Object.fromEntries(
      Object.entries(entry.env_http_headers).map(([header, name]) => [header, variables.optional(name)]),
    ),
    ...(bearer && { authorization: `Bearer ${variables.required(bearer)}` }),
  });
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (value ? [[name.toLowerCase(), value.trim()]] : [])),
  );
}

function expandValues(values: Record<string, string>, variables: Variables): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, variables.expand(value)]));
}
