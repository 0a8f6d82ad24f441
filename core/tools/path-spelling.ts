import { stat } from 'node:fs/promises';
import type { Stats } from 'node:fs';
import { aboutFile, unlessMissing } from '../errors/user-error';
import { asGlanced, asTyped, exists, lookAlikes } from '../files/look-alike';
import { realLocation, shortPath } from '../files/real-path';
import { resolvePath, ToolError, type Respell, type Tool, type ToolContext } from './tool';

const MAX_NAMED = 3;

type Place = Pick<ToolContext, 'workspace' | 'mayList'>;

/**
 * A model often cannot type a name's odd space or quote. So a missing path is replaced by the only one on disk
 * that differs in no other way. This happens once, before the gate, which therefore judges the file that is used.
 */
export async function respellPaths(
  tool: Tool,
  args: unknown,
  workspace: string,
): Promise<{ args: unknown; notes: string[] }> {
  const notes = new Set<string>();

  const respelled = await tool.respell?.(args, async (given) => {
    const [only, another] = await lookAlikes(resolvePath(workspace, given), asTyped);
    if (!only || another) return given;

    notes.add(
      `[${JSON.stringify(given)} is spelled ${spelledOut(workspace, only)} on disk, so that was used.]`,
    );
    return shortPath(workspace, only).replace(/^~/, './~');
  });
  return { args: notes.size > 0 ? respelled : args, notes: [...notes] };
}

/** The `respell` of a tool with one path among its arguments. */
export function respelling<Key extends string>(key: Key) {
  return async <Args extends { [K in Key]?: string }>(args: Args, respell: Respell): Promise<Args> => {
    const path = args[key];
    return path ? { ...args, [key]: await respell(path) } : args;
  };
}

/** Says that a path is not there, and names what is there under nearly the same name. */
export async function describeMissing(path: string, place: Place): Promise<string> {
  const spellings = await nearest(path, place);
  const found = await Promise.all(spellings.map(exists));
  const names = spellings.filter((_, index) => found[index]).map((each) => spelledOut(place.workspace, each));

  const hint = names.length > 0 ? `Did you mean ${names.join(' or ')}?` : 'Check the path.';
  return `${shortPath(place.workspace, path)} does not exist. ${hint}`;
}

export async function statOrExplain(path: string, place: Place): Promise<Stats> {
  const info = await unlessMissing(stat(path)).catch((error: unknown) =>
    Promise.reject(aboutFile(error, path)),
  );
  if (!info) throw new ToolError(await describeMissing(path, place));
  return info;
}

/** Refuses a new path that would put a file or folder beside one that looks the same, other than `except`. */
export async function refuseTwin(path: string, place: Place, except?: string): Promise<void> {
  const twins = (await nearest(path, place)).filter((each) => each !== except);
  if (twins.length === 0) return;

  const names = twins.map((each) => spelledOut(place.workspace, each)).join(' or ');
  throw new ToolError(
    `Nothing was done. ${shortPath(place.workspace, path)} does not exist, but a name that looks the same does. Use ${names}, or a clearly different name.`,
  );
}

async function nearest(path: string, place: Place): Promise<string[]> {
  const named: string[] = [];
  for (const each of await lookAlikes(path, asGlanced))
    if (place.mayList(each) && place.mayList(await realLocation(each))) named.push(each);
  return named.slice(0, MAX_NAMED);
}

/** As a JSON string, with an escape for each character that could be taken for another. */
function spelledOut(workspace: string, path: string): string {
  return JSON.stringify(shortPath(workspace, path)).replace(/[^ -~]/g, (unit) =>
    asTyped(unit) === unit && !/\p{M}/u.test(unit)
      ? unit
      : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
