import { stat } from 'node:fs/promises';
import { shortPath } from '../../files/real-path';
import { withDeadline } from '../../workspace/deadline';
import { describeFinding, findingsIn, newErrors, type Finding } from './diagnostics';
import { bounded } from './questions';
import type { Placed, RunningServers } from './running-servers';

/** For each of the two looks, before and after. A server that is slower goes on, and may be in time for the next edit. */
const WAIT_MS = 4000;
const MAX_ERRORS = 20;

export interface Edit {
  placed: Placed;
  /** The real paths of the files that it may write or remove. */
  paths: string[];
  signal: AbortSignal;
}

interface Look {
  /** Those that were looked at: the edit's own, and the others that are open, which it may break. */
  paths: string[];
  findings: Finding[];
}

/**
 * Call this before an edit, and what it gives after. That finds the errors which the edit has brought. Neither
 * fails: where the server cannot say in time how things stood, no error can be called new.
 */
export async function watchEdit(servers: RunningServers, edit: Edit): Promise<() => Promise<Finding[]>> {
  const before = await look(servers, edit);
  if (!before) return async () => [];

  const existed = await Promise.all(edit.paths.map((path) => stat(path).then(Boolean, () => false)));
  const absent = edit.paths.filter((_, index) => !existed[index]);

  return async () => {
    const after = await look(servers, edit);
    if (!after) return [];

    // A file that was moved takes its old errors along.
    const created = absent.filter((path) => after.paths.includes(path));
    const old = before.findings.flatMap((finding) =>
      after.paths.includes(finding.path) ? [finding] : created.map((path) => ({ ...finding, path })),
    );
    const isComparable = ({ path }: Finding): boolean =>
      before.paths.includes(path) || created.includes(path);
    return newErrors(old, after.findings.filter(isComparable));
  };
}

export function describeNewErrors(errors: Finding[], workspace: string): string {
  const lines = errors.map((error) => describeFinding(error, shortPath(workspace, error.path)));
  return `New errors after this change:\n${bounded(lines, MAX_ERRORS)}`;
}

function look(servers: RunningServers, { placed, paths: edited, signal }: Edit): Promise<Look | undefined> {
  const late = (): Error => new Error('The server is too slow for an edit to wait');

  // A server's failure is kept for the settings and the `lsp` tool. It is none of the edit's.
  return withDeadline(WAIT_MS, late, signal, (over) =>
    servers.use(placed, over, async (server) => {
      await server.documents.sync(edited);
      const paths = [...server.documents.open.keys()].reverse();
      return { paths, findings: await findingsIn(server, paths, over) };
    }),
  ).catch(() => undefined);
}
