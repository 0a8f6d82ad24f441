import { autorun, computed, observable, runInAction, type IComputedValue } from 'mobx';
import { engine } from '../app/connection';
import { parentOf, TreeRows, type Listed } from './tree-rows';

type Mark = 'added' | 'modified' | 'holdsChanges';

/** By session, for as long as the window is open. */
const expandedIn = new Map<string, Set<string>>();

function namesIn(joined = ''): string[] {
  return joined ? joined.split('\0') : [];
}

/** The rows of a session's tree. Between `follow` and its end, the folders that show follow the disk. */
export class TreeModel {
  readonly expanded: Set<string>;
  /** Where the keyboard is. */
  readonly cursor = observable.box('');
  /** `undefined` until the top folder has been listed. */
  readonly rows = computed(() => {
    const listed = new Map([...this.folders].map(([path, { listing }]) => [path, listing.get()]));
    return listed.get('') && new TreeRows(listed);
  });
  readonly marks = observable.box(new Map<string, Mark>(), { deep: false });

  private readonly folders = observable.map<
    string,
    { listing: IComputedValue<Listed | undefined>; close: () => void }
  >({}, { deep: false });

  constructor(readonly id: string) {
    this.expanded = expandedIn.get(id) ?? observable.set<string>();
    expandedIn.set(id, this.expanded);
  }

  follow(): () => void {
    const marks = engine.subscribe('treeMarks', this.id);
    const stopMarks = autorun(() => {
      const marked = marksOf(marks.mirrored.state);
      runInAction(() => this.marks.set(marked));
    });

    const isShown = (path: string): boolean => !path || (this.expanded.has(path) && isShown(parentOf(path)));
    const stopFolders = autorun(() => this.listOnly(['', ...this.expanded].filter(isShown)));

    return () => {
      stopMarks();
      stopFolders();
      marks.close();
      this.listOnly([]);
    };
  }

  setExpanded(path: string, isExpanded: boolean): void {
    runInAction(() => (isExpanded ? this.expanded.add(path) : this.expanded.delete(path)));
  }

  moveTo(path: string): void {
    runInAction(() => this.cursor.set(path));
  }

  /** Opens the folders down to a path, and puts the cursor on it. */
  reveal(path: string, isFolder: boolean): void {
    runInAction(() => {
      for (let above = isFolder ? path : parentOf(path); above; above = parentOf(above))
        this.expanded.add(above);
      this.cursor.set(path);
    });
  }

  collapseAll(): void {
    runInAction(() => this.expanded.clear());
  }

  private listOnly(paths: string[]): void {
    runInAction(() => {
      for (const [path, { close }] of this.folders) {
        if (paths.includes(path)) continue;
        close();
        this.folders.delete(path);
      }
      for (const path of paths) if (!this.folders.has(path)) this.list(path);
    });
  }

  private list(folder: string): void {
    const subscription = engine.subscribe('tree', JSON.stringify({ id: this.id, path: `./${folder}` }));

    const listing = computed((): Listed | undefined => {
      const { state, failure } = subscription.mirrored;
      const problem = failure ?? state?.problem;
      if (problem) return { names: [], folderCount: 0, note: problem.message };
      if (!state?.value) return undefined;

      const { folders, files, isPartial } = state.value;
      const first = namesIn(folders);
      const note = isPartial ? { key: 'tree.partial' } : undefined;
      return { names: first.concat(namesIn(files)), folderCount: first.length, note };
    });
    this.folders.set(folder, { listing, close: () => subscription.close() });
  }
}

function marksOf(changed: Record<'added' | 'modified' | 'removed', string> | undefined): Map<string, Mark> {
  const marks = new Map<string, Mark>();

  for (const kind of ['added', 'modified', 'removed'] as const) {
    for (const path of namesIn(changed?.[kind])) {
      if (kind !== 'removed') marks.set(path, kind);
      for (let above = parentOf(path); above && !marks.has(above); above = parentOf(above))
        marks.set(above, 'holdsChanges');
    }
  }
  return marks;
}
