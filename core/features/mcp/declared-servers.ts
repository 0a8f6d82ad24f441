import { join } from 'node:path';
import { phrase, detailed, type Detail, type Phrase } from '../../../resources/translations';
import { isDisabled } from '../../agent/extension-state';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { isLayer } from '../../config/config-file';
import type { Declaration, Origin } from '../../config/declarations';
import type { Environment } from '../../config/home';
import { programVariables } from '../../config/other-agents/choices';
import type { Unhonoured } from '../../config/unhonoured';
import { problemOf } from '../../errors/user-error';
import { brokenAt } from '../../files/data-file';
import { define, type Definition } from './definition';
import { parseEntry, unhonouredFields, type Fault } from './entry';
import { prefixesOf } from './names';
import { turnedOffIn } from './other-switches';
import { describeEntry } from './secrets';
import { Variables } from './variables';

interface Described {
  name: string;
  origin: Origin;
  description?: string;
  runs?: string;
  unhonoured?: Unhonoured[];
}

export interface UsableServer extends Described {
  status: 'usable';
  prefix: string;
  definition: Definition;
  /** Of its plugin, so that an update counts as a change. */
  revision?: number;
}

export type DeclaredServer =
  | UsableServer
  | (Described & { status: 'waiting' })
  /** `offIn` is the file that says so, where our switch cannot undo it. */
  | (Described & { status: 'off'; offIn?: string })
  /** To find a line means parsing the file again, which a turn has no need of. */
  | (Described & { status: 'failed'; problem: () => Phrase });

interface Sources {
  home: string;
  env: Environment;
}

/** Every server that the files of a workspace name. One that waits for trust is listed beside any that it would replace. */
export function declaredServers(
  settings: WorkspaceSettings,
  sources: Sources,
  declarations = settings.extensions.declarations,
): DeclaredServer[] {
  const [active, waiting] = [new Map<string, Declaration>(), new Map<string, Declaration>()];
  const broken: DeclaredServer[] = [];

  for (const declaration of declarations) {
    const { mcpServers = {} } = declaration;
    if (isLayer(mcpServers)) {
      for (const name of Object.keys(mcpServers))
        (declaration.isWaiting ? waiting : active).set(name, declaration);
    } else {
      const problem = (): Phrase => problemAt(declaration, [], phrase('hint.serversByName'));
      broken.push({ name: 'mcpServers', origin: originOf(declaration), status: 'failed', problem });
    }
  }

  const prefixes = prefixesOf([...active.keys()]);
  const servers = [...active, ...waiting].map(([name, declaration]) =>
    readServer(name, prefixes.get(name) ?? '', declaration, settings, sources),
  );
  return [...servers, ...broken];
}

/** Where servers run. Sessions with no folder share theirs, so no session's scratch workspace will do. */
export function serverFolder(home: string, folder: string | null): string {
  return folder ?? join(home, 'no-folder');
}

function readServer(
  name: string,
  prefix: string,
  declaration: Declaration,
  { folder, keys, config, extensions }: WorkspaceSettings,
  { home, env }: Sources,
): DeclaredServer {
  const written = isLayer(declaration.mcpServers) ? declaration.mcpServers[name] : undefined;
  const entry = parseEntry(written);
  const described: Described = {
    name,
    origin: originOf(declaration),
    ...(!('detail' in entry) && { description: entry.description, runs: describeEntry(entry, keys) }),
    unhonoured: unhonouredFields(written, declaration.path),
  };
  const failed = (problem: () => Phrase): DeclaredServer => ({ ...described, status: 'failed', problem });
  const faulty = (fault: Fault): DeclaredServer =>
    failed(() => problemAt(declaration, [name, ...fault.keys], fault.detail));

  const offIn = 'detail' in entry ? undefined : turnedOffIn(name, entry, declaration, extensions);
  if (offIn) return { ...described, status: 'off', offIn };
  if (declaration.isWaiting) return { ...described, status: 'waiting' };
  if (isDisabled(config, 'mcp', name)) return { ...described, status: 'off' };
  if ('detail' in entry) return faulty(entry);
  if (entry.disabled || !entry.enabled) return { ...described, status: 'off', offIn: declaration.path };

  const around = {
    env: { ...env, ...programVariables(extensions) },
    keys,
    folder,
    workspace: serverFolder(home, folder),
    pluginRoot: declaration.plugin?.root,
  };

  const revision = extensions.plugins.find(({ root }) => root === around.pluginRoot)?.revision;

  try {
    const definition = define(entry, new Variables(around, declaration), around);
    return 'detail' in definition
      ? faulty(definition)
      : { ...described, status: 'usable', prefix, definition, revision };
  } catch (error) {
    const { key, values } = problemOf(error).message;
    return failed(() => ({
      key,
      values: { ...values, path: declaration.path, line: declaration.lineOf('mcpServers', [name]) },
    }));
  }
}

function problemAt(declaration: Declaration, keys: Fault['keys'], detail: Detail): Phrase {
  const fault = { ...detail, about: keys.join('.') || 'mcpServers' };
  if (declaration.isLiteral) return detailed('mcp.badGivenServer', [fault]);
  return brokenAt(declaration.path, declaration.lineOf('mcpServers', keys), fault).problem.message;
}

/** A declaration also holds its entries, secrets and all. */
function originOf({ owner, path, plugin, isWaiting }: Declaration): Origin {
  return { owner, path, plugin, isWaiting };
}
