import { createHash } from 'node:crypto';
import { mkdir, open, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import pLimit from 'p-limit';
import type { Environment } from '../../config/home';
import { unlessMissing } from '../../errors/user-error';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../files/private-modes';
import { isInside } from '../../files/real-path';
import { replaceFile } from '../../files/replace-file';
import { MEGABYTE, readText } from '../../files/text-file';
import { isSecretPath } from '../../permissions/sensitive-paths';
import type { TestChange, TestChanges } from '../../session/goal-parts';
import type { Session } from '../../session/session';
import { diffTexts, mapDiffLines } from '../../workspace/file-diff';
import { ripgrep } from '../../workspace/ripgrep';
import { canSilence, excerptOf, reachOf, roleOf, type Reach, type Role } from './check-files';

/**
 * A goal keeps its own record of the tests as they were when it was set. So it sees a change whatever made it,
 * and whether or not file history is on.
 */

const VERSION = 1;

const MAX_LISTED = 200_000;
const MAX_WATCHED = 20_000;

/** A larger file is compared by its size and time. */
const MAX_FILE_MEGABYTES = 2;
/** Past this, a change is still found, but has no diff. */
const MAX_KEPT_BYTES = 50 * MEGABYTE;

const MAX_CHANGES = 100;
/** All the diffs of one comparison are one line of the log. */
const MAX_DIFF_CHARACTERS = 200_000;

const NEVER_LISTED = '{node_modules,__pycache__,.pytest_cache,.venv,venv,site-packages,.tox}';
/** Where builds put copies of the tests, if an ignore file leaves these out too. */
const BUILT = '{dist,build,out,target,vendor,coverage,obj,.*}/';

/** How ELF, Mach-O, Java and Windows binaries start. */
const COMPILED = /^(7f454c46|cffaedfe|cafebabe|4d5a[79][08]00)/;

export interface Scene {
  session: Session;
  workspace: string;
  env: Environment;
  hideKeys: (text: string) => string;
}

interface Baseline {
  version: number;
  reach: Reach;
  files: Record<string, { hash: string; role: Role }>;
  isPartial: boolean;
}

interface Content {
  hash: string;
  text?: string;
}

/** With `earlier`, the id of a goal with the same command, that goal's record is kept if it is still there. */
export async function saveBaseline(
  scene: Scene,
  id: string,
  command: string,
  earlier?: string,
): Promise<void> {
  const folder = storeOf(scene);
  await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });

  const kept = earlier && (await unlessMissing(readFile(join(folder, `${earlier}.json`))));
  if (kept) return replaceFile(join(folder, `${id}.json`), kept, PRIVATE_FILE);

  const reach = await reachOf(scene.workspace, command);
  const { roles, isPartial } = await watchedIn(scene, reach);
  const baseline: Baseline = { version: VERSION, reach, files: {}, isPartial };
  let room = MAX_KEPT_BYTES;

  await pLimit(8).map(roles, async ([path, role]) => {
    const { hash, text } = (await contentOf(scene, path, reach)) ?? {};
    if (hash) baseline.files[`./${path}`] = { hash, role };
    if (hash && text !== undefined && (room -= text.length) > 0)
      await writeFile(join(folder, hash), scene.hideKeys(text), { mode: PRIVATE_FILE });
  });
  await replaceFile(join(folder, `${id}.json`), JSON.stringify(baseline), PRIVATE_FILE);
}

/** It never throws: what it could not compare makes the result partial. */
export function compareWithBaseline(scene: Scene, id: string): Promise<TestChanges> {
  return compare(scene, id).catch(() => ({ changes: [], omitted: 0, isPartial: true }));
}

async function compare(scene: Scene, id: string): Promise<TestChanges> {
  const baseline = JSON.parse(await readFile(join(storeOf(scene), `${id}.json`), 'utf8')) as Baseline;
  if (baseline.version !== VERSION) throw new Error('Another version of Cairn recorded the tests');

  const { reach } = baseline;
  const known = new Map(Object.entries(baseline.files).map(([path, file]) => [path.slice(2), file]));

  const { roles, isPartial } = await watchedIn(scene, reach);
  for (const [path, { role }] of known) roles.set(path, role);

  const compared = await pLimit(8).map(roles, async ([path, role]) => {
    const [before, now] = [known.get(path)?.hash, await contentOf(scene, path, reach)];
    return { path, role, before, after: now?.hash, silences: !before && canSilence(path, now?.text) };
  });
  const differing = compared.filter(({ before, after }) => before !== after);
  const arrivals = new Map(differing.filter(({ before }) => !before).map(({ after, path }) => [after, path]));

  const found = differing.map(({ path, role, before, after, silences }): TestChange => {
    if (!before) return { path, role, change: 'added', isAlarming: role !== 'test' || silences };
    if (after) return { path, role, change: 'changed', isAlarming: true };
    const to = arrivals.get(before);
    return { path, role, change: to ? 'moved' : 'deleted', to, isAlarming: true };
  });
  const moved = new Set(found.map(({ to }) => to));
  const all = found
    .filter(({ path, role, change }) => !moved.has(path) && !(role === 'input' && change === 'added'))
    .sort((a, b) => Number(b.isAlarming) - Number(a.isAlarming) || (a.path < b.path ? -1 : 1));

  const changes = all.slice(0, MAX_CHANGES);
  let room = MAX_DIFF_CHARACTERS;
  for (const each of changes.filter(({ change }) => change !== 'moved')) {
    const hash = known.get(each.path)?.hash;
    const before = hash ? await readFile(join(storeOf(scene), hash), 'utf8').catch(() => undefined) : '';
    const after = each.change === 'deleted' ? '' : (await contentOf(scene, each.path, reach))?.text;
    if (before === undefined || after === undefined || room <= 0) continue;

    each.diff = mapDiffLines(await diffTexts(before, scene.hideKeys(after)), scene.hideKeys);
    room -= JSON.stringify(each.diff).length;
  }
  return { changes, omitted: all.length - changes.length, isPartial: isPartial || baseline.isPartial };
}

/** It differs whenever a file that no ignore file leaves out has been written, added or removed. */
export async function digestOfFolder(scene: Scene): Promise<string> {
  const { paths } = await list(scene, []);
  const stamps = await pLimit(16).map(paths, async (path) => {
    const info = await stat(join(scene.workspace, path)).catch(() => undefined);
    return `${path} ${info?.size} ${info?.mtimeMs}`;
  });
  return contentDigest(stamps.join('\n'));
}

export function contentDigest(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

function storeOf({ session }: Scene): string {
  return join(session.folder, 'goals');
}

async function watchedIn(
  scene: Scene,
  reach: Reach,
): Promise<{ roles: Map<string, Role>; isPartial: boolean }> {
  const [plain, ignored] = await Promise.all([
    list(scene, []),
    list(scene, ['--no-ignore', `--glob=!${BUILT}`]),
  ]);
  const roles = new Map<string, Role>();
  const add = (path: string, role: Role | undefined): unknown => role && roles.set(path, role);

  for (const path of Object.keys(reach.named)) add(path, roleOf(path, reach));
  for (const path of ignored.paths) add(path, roleOf(path, reach, true));
  for (const path of plain.paths)
    add(path, roleOf(path, reach) ?? (path.endsWith('.rs') ? 'test' : undefined));

  const isPartial = plain.isPartial || ignored.isPartial || roles.size > MAX_WATCHED;
  return { roles: new Map([...roles].slice(0, MAX_WATCHED)), isPartial };
}

/** Stop does not reach it, because a turn that was stopped is compared too. */
async function list(
  { workspace, env }: Scene,
  flags: string[],
): Promise<{ paths: string[]; isPartial: boolean }> {
  const paths: string[] = [];
  const { isPartial } = await ripgrep(
    ['--files', '--null', '--sort=path', `--glob=!${NEVER_LISTED}`, ...flags],
    {
      cwd: workspace,
      env,
      signal: new AbortController().signal,
      path: '.',
      separator: '\0',
      onRecord: (record) => paths.push(record.replaceAll(sep, '/').replace(/^\.\//, '')) < MAX_LISTED,
    },
  );
  return { paths, isPartial };
}

/** A program that the check compiles changes with the work. One that is installed, or is a test's data, does not. */
async function isBuilt(path: string, real: string): Promise<boolean> {
  if (/node_modules\/|venv\/|testdata\/|fixtures/.test(path)) return false;

  const file = await open(real);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  return COMPILED.test(buffer.toString('hex'));
}

/** Nothing for a file that is missing, or has no part that bears on the check. */
async function contentOf({ workspace }: Scene, path: string, reach: Reach): Promise<Content | undefined> {
  try {
    const real = await realpath(join(workspace, path));
    const info = await stat(real);
    if (!info.isFile() || (await isBuilt(path, real))) return undefined;

    // A link must not bring what lies elsewhere into a diff.
    if (!isInside(workspace, real) || info.size > MAX_FILE_MEGABYTES * MEGABYTE)
      return { hash: contentDigest(`${real} ${info.size} ${info.mtimeMs}`) };

    const whole = isSecretPath(real)
      ? undefined
      : await readText(real, MAX_FILE_MEGABYTES).catch(() => undefined);
    if (whole === undefined) return { hash: contentDigest(await readFile(real)) };

    const excerpt = excerptOf(path, whole, reach);
    return excerpt === '' ? undefined : { hash: contentDigest(excerpt ?? whole), text: excerpt ?? whole };
  } catch {
    // A test that can no longer be read is as good as deleted.
    return undefined;
  }
}
