import type { Phrase } from '../../resources/translations';

export interface Row {
  /** Relative to the session's folder, with `/` between its parts. */
  path: string;
  name: string;
  depth: number;
  isFolder: boolean;
  /** Set for a row that only says something about the folder above it. */
  note?: Phrase;
}

/** What is in a folder, with its folders first. */
export interface Listed {
  names: string[];
  folderCount: number;
  note?: Phrase;
}

/** The entries `from` up to `to` of one folder, which stand together from the row `start`. */
interface Run {
  folder: string;
  listed: Listed;
  from: number;
  to: number;
  start: number;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The rows of a tree in their order. A row is made only when it is asked for, since a folder can have 100,000. */
export class TreeRows {
  length = 0;
  private readonly runs: Run[] = [];

  /** Takes the expanded folders by path. The top one's is empty. */
  constructor(private readonly folders: Map<string, Listed | undefined>) {
    this.addFolder('');
  }

  at(index: number): Row | undefined {
    const run = this.runs.findLast(({ start }) => start <= index);
    if (!run || index >= this.length) return undefined;

    const { folder, listed } = run;
    const place = run.from + index - run.start;
    const name = listed.names[place];
    return {
      path: (folder && `${folder}/`) + (name ?? '\0'),
      name: name ?? '',
      depth: folder ? folder.split('/').length : 0,
      isFolder: place < listed.folderCount,
      note: name === undefined ? listed.note : undefined,
    };
  }

  indexOf(path: string): number {
    const [parent, name] = [parentOf(path), nameOf(path)];
    const { names = [] } = this.folders.get(parent) ?? {};
    const place = name === '\0' ? names.length : names.indexOf(name);
    const run = this.runs.find(({ folder, from, to }) => folder === parent && place >= from && place < to);
    return run ? run.start + place - run.from : -1;
  }

  /** The first row from `first` on whose name fits. */
  find(first: number, fits: (name: string) => boolean): Row | undefined {
    for (const { listed, from, to, start } of this.runs) {
      for (let place = Math.max(from, from + first - start); place < to; place++)
        if (fits(listed.names[place] ?? '')) return this.at(start + place - from);
    }
    return undefined;
  }

  private addFolder(folder: string): void {
    const listed = this.folders.get(folder);
    if (!listed) return;
    let from = 0;

    const addUpTo = (to: number): void => {
      if (to > from) this.runs.push({ folder, listed, from, to, start: this.length });
      this.length += to - from;
      from = to;
    };
    const expanded = [...this.folders.keys()]
      .filter((path) => path && parentOf(path) === folder)
      .map((path) => ({ path, place: listed.names.indexOf(nameOf(path)) }))
      .filter(({ place }) => place >= 0 && place < listed.folderCount)
      .sort((one, other) => one.place - other.place);

    for (const { path, place } of expanded) {
      addUpTo(place + 1);
      this.addFolder(path);
    }
    addUpTo(listed.names.length + (listed.note ? 1 : 0));
  }
}
