import { stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { jsonDigest } from '../../files/digest';
import { walkFiles, type WalkedFile } from '../../files/walk-files';
import { placedNodes, type WorkflowNode } from './format';
import type { Plan } from './plan';
import { roundKey, type Kept } from './run-record';
import type { Values } from './values';

/** Enough to tell a loop's items, or a workflow's nodes, apart. */
const SHORT_DIGEST = 12;

/** Nobody repairs a file in these, and a workflow's own file is in `.cairn`. */
const NOT_DATA = /^(\.(git|cairn|venv|DS_Store)|node_modules|__pycache__)$/;

/** What a node is known by once its name has changed. */
export function marksOf(node: WorkflowNode): Pick<Kept, 'kind' | 'setup'> {
  const kind = node.tool ?? node.type;
  return { kind, setup: jsonDigest([kind, node.with], 'base64url').slice(0, SHORT_DIGEST) };
}

/** What the earlier turns of a run finished. Each result is given to one node in one round. */
export class EarlierWork {
  private readonly unclaimed = new Map<string, Kept[]>();
  private readonly setups: Map<string, string | undefined>;
  /** By path, the finished calls that wrote the file or named it. */
  private readonly users = new Map<string, Pick<Kept, 'ran' | 'writes'>[]>();
  private readonly attempts: Plan['attempts'];

  /** When each call of the earlier turns began and ended. */
  private readonly spans: [number, number][];
  private readonly named: Set<string>;
  private readonly resumedAt = Date.now();
  private changed: Promise<WalkedFile[]> | undefined;

  constructor({ kept, attempts, workflow }: Plan) {
    this.attempts = attempts;
    this.named = new Set([...kept.values()].flatMap(({ reads = [] }) => reads));
    this.spans = [
      ...[...kept.values()].flatMap(({ ran }) => (ran ? [ran] : [])),
      ...[...(attempts?.values() ?? [])].flat(),
    ];
    this.setups = new Map(placedNodes(workflow.nodes).map(({ id, node }) => [id, marksOf(node).setup]));

    for (const each of kept.values()) {
      const round = roundKey('', each.slots);
      this.unclaimed.set(round, [...(this.unclaimed.get(round) ?? []), each]);
      this.note(each);
    }
  }

  /** The node's own result in that round, or that of a node that it may have been renamed from. */
  claim(id: string, node: WorkflowNode, slots: number[], digest?: string): Kept | undefined {
    const ofRound = this.unclaimed.get(roundKey('', slots)) ?? [];
    const { kind, setup } = marksOf(node);
    const own = ofRound.filter((each) => each.node === id);
    const gone = ofRound.filter((each) => !this.setups.has(each.node));
    const replaced = ofRound.filter((each) => each.setup && each.setup !== this.setups.get(each.node));

    const found =
      [...own, ...gone, ...replaced].find((each) => each.digest === digest) ??
      own[0] ??
      gone.find((each) => each.setup === setup) ??
      gone.find((each) => each.kind === kind);
    if (found) ofRound.splice(ofRound.indexOf(found), 1);
    return found;
  }

  /** Remembers the files of a finished call, so that its changes are not taken for a repair. */
  note({ isRead, ran, reads = [], writes = [] }: Partial<Kept>): void {
    for (const path of isRead ? [] : [...reads, ...writes])
      this.users.set(path, [...(this.users.get(path) ?? []), { ran, writes }]);
  }

  /** A command that failed or was stopped may have begun to write these files, which is no repair either. */
  noteAttempts(id: string, slots: number[], writes: string[]): void {
    for (const ran of this.attempts?.get(roundKey(id, slots)) ?? []) this.note({ ran, reads: writes });
  }

  /** The first of these files that something other than this run has changed since `time`. */
  async repaired(paths: string[], time: number): Promise<string | undefined> {
    for (const path of paths) {
      const changedAt = await changeTimeOf(path);
      if (changedAt > time && this.usersAt(path, changedAt).length === 0) return path;
    }
    return undefined;
  }

  /**
   * A file that was in the folder when a program ran, and that no call has changed since but something else has. The program
   * may have read it without naming it. A file that a finished node names is that node's, and one that is like a
   * file that a loop's round names is another round's.
   */
  async repairedUnnamed({ reads = [], slots, time, ran }: Kept, folder: string): Promise<string | undefined> {
    const kindOf = (path: string): string => `${dirname(path)} ${extname(path)}`;
    const rounds = slots.length > 0 ? reads.map(kindOf) : [];

    this.changed ??= this.changedBetweenCalls(folder);
    return (await this.changed).find(
      ({ path, info }) =>
        info.birthtimeMs < (ran?.[1] ?? time) && info.ctimeMs > time && !rounds.includes(kindOf(path)),
    )?.path;
  }

  private async changedBetweenCalls(folder: string): Promise<WalkedFile[]> {
    const began = this.spans.reduce((first, [from]) => Math.min(first, from), Infinity);
    const changed: WalkedFile[] = [];

    for await (const file of walkFiles(folder, ({ name }) => !NOT_DATA.test(name), 'skip')) {
      const at = Math.floor(file.info.ctimeMs);
      if (at <= began || at > this.resumedAt || this.named.has(file.path)) continue;
      if (!this.spans.some(([from, to]) => from <= at && at <= to)) changed.push(file);
    }
    return changed;
  }

  /** Whether the run itself wrote last to all that a node read. To read that again would feed it its own output. */
  async hasOverwritten({ reads = [], time }: Kept): Promise<boolean> {
    for (const path of reads) {
      const changedAt = await changeTimeOf(path);
      const isOwn = this.usersAt(path, changedAt).some(({ writes }) => writes?.includes(path));
      if (changedAt < time || !isOwn) return false;
    }
    return reads.length > 0;
  }

  private usersAt(path: string, time: number): Pick<Kept, 'writes'>[] {
    return (this.users.get(path) ?? []).filter(({ ran }) => ran && ran[0] <= time && time <= ran[1]);
  }
}

/** Not the time of modification, which a file that is moved into place brings with it. 0 if it is no file. */
async function changeTimeOf(path: string): Promise<number> {
  const info = await stat(path).catch(() => undefined);
  return info?.isFile() ? Math.floor(info.ctimeMs) : 0;
}

/**
 * Gives each item of a loop the slot that it had in earlier turns, wherever in the list it now is. A new item
 * takes the slot of one that has left, since it may be that one corrected. `known` is for the next turn.
 */
export function slotsFor(items: unknown[], earlier: Values = {}): { slots: number[]; known: Values } {
  const counts = new Map<string, number>();
  const keys = items.map((item) => {
    const digest = jsonDigest(item, 'base64url').slice(0, SHORT_DIGEST);
    counts.set(digest, (counts.get(digest) ?? 0) + 1);
    return `${digest}.${counts.get(digest)}`;
  });

  const known = new Map(Object.entries(earlier).map(([key, slot]) => [key, Number(slot)]));
  const present = new Set(keys);
  const left = new Map([...known].filter(([key]) => !present.has(key)).map(([key, slot]) => [slot, key]));

  const slots = keys.map((key, index) => {
    const slot = known.get(key) ?? (left.has(index) ? index : left.keys().next().value) ?? known.size;
    known.delete(left.get(slot) ?? '');
    left.delete(slot);
    known.set(key, slot);
    return slot;
  });
  return { slots, known: Object.fromEntries(known) };
}
