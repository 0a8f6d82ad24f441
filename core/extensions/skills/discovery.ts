import { basename, dirname, join } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import {
  AGENT_FOLDERS,
  loadablePath,
  namesIn,
  spellingOf,
  type Owner,
  type Places,
} from '../../context/places';
import { errorText } from '../../errors/user-error';
import { readFrontMatter, textField } from '../../files/front-matter';
import { realLocation } from '../../files/real-path';
import { readText } from '../../files/text-file';
import { clip } from '../../workspace/bounded-text';

/** The limits of the Agent Skills format. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

const MAX_MEGABYTES = 1;
const MAX_PER_SOURCE = 500;

export interface Skill {
  name: string;
  description: string;
  /** The real path of the folder that holds it and its other files. */
  folder: string;
  body: string;
  /** `disable-model-invocation`: the model is not offered it. */
  isManual: boolean;
}

export interface Discovered {
  /** By name. */
  skills: Skill[];
  problems: Phrase[];
}

/** On a clash of names, a project's skill beats the user's, a nearer one a farther, and ours another agent's. */
export async function discoverSkills(places: Places): Promise<Discovered> {
  const ofProject = places.project.flatMap((folder) => AGENT_FOLDERS.map((name) => join(folder, name)));
  const sources = [...new Set([...places.user, ...ofProject])];
  const listings = await Promise.all(sources.map((source) => namesIn(join(source, 'skills'))));

  const byName = new Map<string, Skill>();
  const problems: Phrase[] = [];

  for (const [index, source] of sources.entries()) {
    const owner = places.user.includes(source) ? 'user' : 'project';
    const names = listings[index] ?? [];
    if (names.length > MAX_PER_SOURCE)
      problems.push(phrase('skills.tooMany', { path: join(source, 'skills'), limit: MAX_PER_SOURCE }));

    for (const name of names.slice(0, MAX_PER_SOURCE)) {
      const read = await readSkill(join(source, 'skills', name), owner, places).catch((error: unknown) =>
        phrase('skills.unreadable', { detail: errorText(error) }),
      );
      if (read && 'key' in read) problems.push(read);
      else if (read) byName.set(read.name.toLowerCase(), read);
    }
  }
  return { skills: [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), problems };
}

/** A folder with no SKILL.md gives nothing, and one that may not be loaded gives the reason. */
async function readSkill(given: string, owner: Owner, places: Places): Promise<Skill | Phrase | undefined> {
  const fileName = spellingOf('SKILL.md', await namesIn(given));
  if (!fileName) return undefined;

  const path = await loadablePath(join(given, fileName), owner, places);
  if (!path) return phrase('instructions.withheld', { path: join(given, fileName) });

  const { fields, body } = await readFrontMatter((await readText(path, MAX_MEGABYTES)) ?? '');
  const description = textField(fields.description) ?? /^[^#\s].*/m.exec(body)?.[0] ?? '';
  if (body === '' && description === '') return undefined;

  // A project's folder may link anywhere, so only the place of the file that was checked counts.
  const folder = owner === 'user' ? await realLocation(given) : dirname(path);
  return {
    name: oneLine(textField(fields.name) ?? basename(given), MAX_NAME),
    description: oneLine(description, MAX_DESCRIPTION),
    folder,
    body,
    isManual: /^(true|yes)$/i.test(textField(fields['disable-model-invocation']) ?? ''),
  };
}

function oneLine(text: string, length: number): string {
  return clip(text.replace(/\s+/g, ' '), length);
}
