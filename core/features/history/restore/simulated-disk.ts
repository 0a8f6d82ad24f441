import { basename, dirname, join } from 'node:path';
import type { Version } from '../../../session/file-change';
import { versionAt } from './found';

interface Node {
  /** Where it is on the real disk. Something that the plan has made or removed is nowhere. */
  source: string | undefined;
  /** Set once the plan has changed it. */
  version?: Version;
  children: Map<string, Node>;
}

/** The disk as it will be after the steps that have been planned so far. Nothing is written. */
export class SimulatedDisk {
  private readonly tops = new Map<string, Node>();

  /** `source` is where the file can be read now, unless the plan has written it. */
  async at(path: string, reads: boolean): Promise<{ version: Version; source?: string }> {
    const { source, version } = this.nodeAt(path);
    if (version !== undefined || source === undefined) return { version: version ?? null };
    return { version: await versionAt(source, reads), source };
  }

  /** A folder that only changes its mode keeps what is in it. */
  write(path: string, current: Version, version: Version): void {
    const node = this.nodeAt(path);
    if (current?.kind === 'folder' && version?.kind === 'folder') node.version = version;
    else Object.assign(node, { source: undefined, version, children: new Map() });
  }

  move(from: string, to: string): void {
    const node = this.nodeAt(from);
    Object.assign(this.nodeAt(to), { version: undefined, ...node });
    Object.assign(node, { source: undefined, version: null, children: new Map() });
  }

  private nodeAt(path: string): Node {
    const parent = dirname(path) === path ? undefined : this.nodeAt(dirname(path));
    const [siblings, name] = parent ? [parent.children, basename(path)] : [this.tops, path];

    const node = siblings.get(name) ?? {
      source: parent ? parent.source && join(parent.source, name) : path,
      children: new Map(),
    };
    siblings.set(name, node);
    return node;
  }
}
