import { basename } from 'node:path';
import type { Layer } from '../../config/config-file';
import type { Declaration, Extensions } from '../../config/declarations';
import { agentOf } from '../../config/other-agents/choices';
import { matchesWildcard } from '../../permissions/rules';
import { isProgram, type Entry } from './entry';

/** The file in which Claude Code's settings turn one of its servers off, if they do. */
export function turnedOffIn(
  name: string,
  entry: Entry,
  declaration: Declaration,
  extensions: Extensions,
): string | undefined {
  if (agentOf(declaration, extensions) !== 'claude') return undefined;

  const matches = ({ serverName, serverCommand, serverUrl }: Layer): boolean =>
    serverName === name ||
    JSON.stringify(serverCommand) === JSON.stringify([entry.command, ...entry.args]) ||
    (typeof serverUrl === 'string' &&
      entry.url !== undefined &&
      [entry.url, `${entry.url}/`].some((url) =>
        matchesWildcard(serverUrl.toLowerCase(), url.toLowerCase()),
      ));

  const isOfProject = !declaration.plugin && basename(declaration.path) === '.mcp.json';
  const denying = extensions.agentFiles.find(
    ({ choices }) =>
      choices.deniedServers?.some(matches) || (isOfProject && choices.projectServersOff?.includes(name)),
  );
  if (denying) return denying.path;

  // A project's list is no part of what the user trusts, so it cannot add to the user's.
  for (const owner of ['user', 'project']) {
    const files = extensions.agentFiles.filter((file) => file.owner === owner && file.choices.allowedServers);
    const allowed = files.flatMap(({ choices }) => choices.allowedServers ?? []);

    // A name is anybody's to choose, so it counts only where no entry says what may run.
    const exact = allowed.filter((each) => (isProgram(entry) ? 'serverCommand' : 'serverUrl') in each);
    if (files[0] && !(exact.length > 0 ? exact : allowed).some(matches)) return files[0].path;
  }
  return undefined;
}
