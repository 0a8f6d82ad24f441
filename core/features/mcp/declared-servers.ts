import { join } from 'node:path';
import { phrase, detailed, type Detail, type Phrase } from '../../../resources/translations';
import { isDisabled } from '../../agent/extension-state';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { isLayer } from '../../config/config-file';
import type { Declaration, Origin } from '../../config/declarations';
import type { Environment } from '../../config/home';
import { problemOf } from '../../errors/user-error';
import { brokenAt } from '../../files/data-file';
import { define, type Definition } from './definition';
import { parseEntry, type Fault } from './entry';
import { prefixesOf } from './names';
import { describeEntry } from './secrets';
import { Variables } from './variables';

interface Described {
  name: string;
  origin: Origin;
  description?: string;
  runs?: string;
}

export interface UsableServer extends Described {
  status: 'usable';
  prefix: string;
  definition: Definition;
}

export type DeclaredServer =
  | UsableServer
  | (Described & { status: 'waiting' })
  /** `isOffInFile` means that its own entry says so, which our switch cannot undo. */
  | (Described & { status: 'off'; isOffInFile: boolean })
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
  { folder, keys, config }: WorkspaceSettings,
  { home, env }: Sources,
): DeclaredServer {
  const entry = parseEntry(isLayer(declaration.mcpServers) ? declaration.mcpServers[name] : undefined);
  const described: Described = {
    name,
    origin: originOf(declaration),
    ...(!('detail' in entry) && { description: entry.description, runs: describeEntry(entry, keys) }),
  };
  const failed = (problem: () => Phrase): DeclaredServer => ({ ...described, status: 'failed', problem });
  const faulty = (fault: Fault): DeclaredServer =>
    failed(() => problemAt(declaration, [name, ...fault.keys], fault.detail));

  if (declaration.isWaiting) return { ...described, status: 'waiting' };
  if (isDisabled(config, 'mcp', name)) return { ...described, status: 'off', isOffInFile: false };
  if ('detail' in entry) return faulty(entry);
  if (entry.disabled || !entry.enabled) return { ...described, status: 'off', isOffInFile: true };

  const around = {
    env,
    keys,
    folder,
    workspace: serverFolder(home, folder),
    pluginRoot: declaration.plugin?.root,
  };

  try {
    const definition = define(entry, new Variables(around, declaration), around);
    return 'detail' in definition
      ? faulty(definition)
      : { ...described, status: 'usable', prefix, definition };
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
