import { readdir, readFile, readlink } from 'node:fs/promises';
import { runChild } from './child-process';

const TIMEOUT_MS = 5000;
const LISTENING = '0A';

/** The TCP ports that programs on this machine listen on. */
export interface Listeners {
  /** Those that only processes with one of the markers in their environment hold. */
  own: number[];
  others: number[];
}

/** Windows cannot tell whose a process is, so there no port is known. */
export async function findListeners(markers: string[], where?: 'in their network'): Promise<Listeners> {
  const isMarked = (environment: string): boolean => markers.some((marker) => environment.includes(marker));
  const finders: Partial<Record<NodeJS.Platform, typeof onLinux>> = { linux: onLinux, darwin: onMacos };
  const sockets = (await finders[process.platform]?.(isMarked, where)) ?? [];

  const portsOf = (wanted: boolean): number[] => [
    ...new Set(sockets.filter(({ isOwn }) => isOwn === wanted).map(({ port }) => port)),
  ];
  const others = portsOf(false);
  return { own: portsOf(true).filter((port) => !others.includes(port)), others };
}

type Sockets = { port: number; isOwn: boolean }[];

async function onLinux(
  isMarked: (environment: string) => boolean,
  where?: 'in their network',
): Promise<Sockets> {
  // A process may end, or be another user's, at any point of this.
  const read = (path: string): Promise<string> => readFile(path, 'latin1').catch(() => '');

  // First, so that a socket which opens meanwhile is not taken for another program's.
  const tableOf = async (pid: string): Promise<string> =>
    (await read(`/proc/${pid}/net/tcp`)) + (await read(`/proc/${pid}/net/tcp6`));
  let table = where ? '' : await tableOf('self');
  const held = new Set<string>();

  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    if (!isMarked(await read(`/proc/${pid}/environ`))) continue;
    table ||= await tableOf(pid);
    for (const file of await filesOf(pid)) held.add(file);
  }

  // A child of Electron inherits some of its sockets, and does not serve them.
  if (held.size > 0) for (const file of await filesOf('self')) held.delete(file);

  return listeningIn(table).map(({ port, inode }) => ({ port, isOwn: held.has(`socket:[${inode}]`) }));
}

async function filesOf(pid: string): Promise<string[]> {
  const numbers = await readdir(`/proc/${pid}/fd`).catch(() => []);
  return Promise.all(numbers.map((number) => readlink(`/proc/${pid}/fd/${number}`).catch(() => '')));
}

/** The listening sockets in one of Linux's TCP tables. `address` is as the kernel spells it. */
export function listeningIn(table: string): { address: string; port: number; inode: string }[] {
  return table.split('\n').flatMap((line) => {
    const [, local = '', , state, , , , , , inode = ''] = line.trim().split(/\s+/);
    const [address = '', digits = ''] = local.split(':');
    return state === LISTENING ? [{ address, port: Number.parseInt(digits, 16), inode }] : [];
  });
}

/** A sandboxed command has every open port judged at once, and they share one look. */
let looking: Promise<[string, string, string]> | undefined;

async function onMacos(isMarked: (environment: string) => boolean): Promise<Sockets> {
  looking ??= Promise.all([
    outputOf('/usr/sbin/netstat', '-an -p tcp'),
    outputOf('/usr/sbin/lsof', '-nP -iTCP -sTCP:LISTEN -Fpn'),
    outputOf('/bin/ps', '-axEww -o pid= -o command='),
  ]).finally(() => (looking = undefined));
  const [netstat, lsof, ps] = await looking;
  return macosSockets({ netstat, lsof, ps }, isMarked);
}

/** `lsof` says whose a socket is, but only `netstat` shows those of other users. */
export function macosSockets(
  { netstat, lsof, ps }: Record<'netstat' | 'lsof' | 'ps', string>,
  isMarked: (environment: string) => boolean,
): Sockets {
  const marked = new Set(
    ps
      .split('\n')
      .filter(isMarked)
      .map((line) => Number.parseInt(line)),
  );
  const known = lsof.split(/^p/m).flatMap((block) =>
    [...block.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => ({
      port: Number(port),
      isOwn: marked.has(Number.parseInt(block)),
    })),
  );
  const all = [...netstat.matchAll(/\.(\d+) +\S+ +LISTEN/g)].map(([, port]) => ({
    port: Number(port),
    isOwn: false,
  }));
  return [...known, ...all.filter(({ port }) => !known.some((each) => each.port === port))];
}

async function outputOf(program: string, args: string): Promise<string> {
  let output = '';
  const signal = new AbortController().signal;
  const onOutput = (text: string): void => void (output += text);
  const { timedOut } = await runChild(program, args.split(' '), {
    cwd: '/',
    env: {},
    signal,
    timeoutMs: TIMEOUT_MS,
    onOutput,
  });
  if (timedOut) throw new Error(`${program} did not answer`);
  return output;
}
