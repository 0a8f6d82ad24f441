import { readdir } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import { MODE_NAMES } from '../../config/other-agents/claude-permissions';
import type { Origin } from '../../config/declarations';
import { agentHomesOf, type Environment } from '../../config/home';
import { askRulesFor, lostHooks } from '../../config/other-agents/front-hooks';
import { pluginFolders } from '../../config/plugins/find-plugins';
import { RULE_SYNTAX } from '../../config/schema';
import { unfilledPlaceholders, unhonouredKeys, type Unhonoured } from '../../config/unhonoured';
import { fillPlaceholders, folderVariables } from '../../config/variables';
import { problemOf, unlessMissing, UserError } from '../../errors/user-error';
import { listField, readFrontMatter, textField } from '../../files/front-matter';
import { readText } from '../../files/text-file';
import { clip } from '../../workspace/bounded-text';
import { BUILT_IN_TYPES, type AgentType } from './agent-types';
import type { WorkspaceSettings } from '../../agent/workspace-settings';

/** Each type is named in the prompt, and each file is read at every turn. */
const MAX_FILES = 100;
const MAX_MEGABYTES = 0.25;
const MAX_DESCRIPTION = 200;

const NAME = /^[\p{L}\p{N}_ .:-]{1,64}$/u;

/** Claude Code's short names are no model's name at any provider. */
const MODEL_NICKNAMES = /^(sonnet|opus|haiku|fable)$/i;

/** What is read, what is only for show, and the words that start lines of the examples in a description. */
const PASSED = `name description tools disallowedtools permissionmode maxturns model provider hooks
  color effort version author tags background initialprompt context user assistant example examples`;

export interface AgentCatalog {
  /** By name in lower case. */
  types: Map<string, AgentType & { origin?: Origin }>;
  /** What is wrong with each file or folder that was left out. */
  problems: { origin: Origin; message: Phrase }[];
}

/** The built-in types and those in files. On a clash, the project beats the user, and `.cairn` beats `.claude`. */
export async function loadAgentTypes(
  { home, env }: { home: string; env: Environment },
  { workspace, extensions }: WorkspaceSettings,
): Promise<AgentCatalog> {
  const ofUser = [join(agentHomesOf(env).claude, 'agents'), join(home, 'agents')];
  const ofProject = ['.claude', '.cairn'].map((name) => join(workspace, name, 'agents'));
  const sources = [
    ...pluginFolders(extensions.plugins, 'agents'),
    ...ofUser.map((path): Origin => ({ owner: 'user', path })),
    ...ofProject.filter((path) => !ofUser.includes(path)).map((path): Origin => ({ owner: 'project', path })),
  ];

  const { types, problems }: AgentCatalog = {
    types: new Map(BUILT_IN_TYPES.map((type) => [type.name, type])),
    problems: [],
  };
  const reportOf =
    (origin: Origin) =>
    (error: unknown): undefined =>
      void problems.push({ origin, message: problemOf(error).message });

  for (const source of sources) {
    const paths = (await agentFilesAt(source.path).catch(reportOf(source))) ?? [];
    if (paths.length > MAX_FILES)
      problems.push({
        origin: source,
        message: phrase('agentFile.tooMany', { path: source.path, limit: MAX_FILES }),
      });

    for (const path of paths.slice(0, MAX_FILES)) {
      const origin = { ...source, path };
      const type = await readAgentFile(path, ofUser.includes(source.path)).catch(reportOf(origin));
      const name = [source.plugin?.name, type?.name].filter(Boolean).join(':');
      if (!type) continue;

      const prompt = fillPlaceholders(type.prompt, folderVariables(undefined, source.plugin?.root));
      types.set(name.toLowerCase(), { ...type, name, prompt, origin });
    }
  }
  return { types, problems };
}

/** A plugin may name a single file. */
async function agentFilesAt(path: string): Promise<string[]> {
  if (/\.md$/i.test(path)) return [path];

  const names = (await unlessMissing(readdir(path))) ?? [];
  return names
    .filter((name) => /^(?!\.|readme\.md$).*\.md$/i.test(name))
    .sort()
    .map((name) => join(path, name));
}

/** A limit that cannot be read refuses the file, since leaving the limit out would widen the type. */
async function readAgentFile(path: string, isUsers: boolean): Promise<AgentType> {
  const text = await readText(path, MAX_MEGABYTES);
  if (text === undefined) throw new UserError('error.notFound', { path });

  const { fields, body } = await readFrontMatter(text);
  const description = textField(fields.description);
  if (!description) throw new UserError('agentFile.noDescription', { path });

  /** `read` gives nothing for a value that it cannot use. */
  const field = <T>(
    name: string,
    example: string,
    read: (value: unknown) => T | undefined,
  ): T | undefined => {
    const written = fields[name.toLowerCase()] ?? '';
    const value = written === '' ? undefined : read(written);
    if (written !== '' && value === undefined)
      throw new UserError('agentFile.badField', { path, name, example });
    return value;
  };

  return {
    name: field('name', 'code-reviewer', nameOf) ?? basename(path, extname(path)),
    description: clip(description.replace(/\s+/g, ' '), MAX_DESCRIPTION),
    prompt: body,
    tools: field('tools', 'Read, Grep', toolsOf),
    disallowedTools: field('disallowedTools', 'Write, Bash(git push *)', toolsOf),
    mode: field('permissionMode', 'plan', (value) => MODE_NAMES.get(textField(value)?.toLowerCase() ?? '')),
    maxSteps: field('maxTurns', '20', countOf),
    // Where requests go is never a project's choice.
    model: isUsers ? modelOf(fields) : undefined,
    ask: askRulesFor(fields.hooks),
    unhonoured: [...unhonouredIn(fields, path, isUsers), ...unfilledPlaceholders(body, path)],
  };
}

function unhonouredIn(fields: Record<string, unknown>, path: string, isUsers: boolean): Unhonoured[] {
  const losesModel = !isUsers && typeof modelOf(fields) === 'object';
  return [
    ...lostHooks(fields.hooks, path),
    ...(losesModel ? [{ name: 'model', path, reason: phrase('lost.model') }] : []),
    ...unhonouredKeys(Object.keys(fields), path, PASSED, [
      ['isolation', 'lost.noSuchThing', 'guard'],
      ['skills mcpservers memory', 'lost.noSuchThing'],
    ]),
  ];
}

function nameOf(value: unknown): string | undefined {
  return NAME.exec(textField(value) ?? '')?.[0];
}

/** People separate tools with spaces as well as commas. */
function toolsOf(value: unknown): string[] | undefined {
  if (![value].flat().every((item) => typeof item === 'string')) return undefined;

  const entries = listField(value).flatMap((item) => item.match(/[^\s(]+(\(.*?\)(?=\s|$))?|\S+/g) ?? []);
  return entries.every((entry) => RULE_SYNTAX.test(entry)) ? entries : undefined;
}

function countOf(value: unknown): number | undefined {
  const count = Number(textField(value));
  return Number.isInteger(count) && count > 0 ? count : undefined;
}

function modelOf(fields: Record<string, unknown>): AgentType['model'] {
  const model = textField(fields.model);
  if (!model || MODEL_NICKNAMES.test(model)) return undefined;
  return model.toLowerCase() === 'inherit' ? 'inherit' : { provider: textField(fields.provider), model };
}
