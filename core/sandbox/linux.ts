import { lstat, readFile, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { variable, type Environment } from '../config/home';
import type { Backend, Enclosure, Order } from './backend';
import { mountArguments } from './mounts';
import { PrivateNetwork, PROXY_PORT } from './private-network';
import { requireProgram } from './programs';
import type { HostProxy } from './proxy';
import { ifReachable } from './reachable';
import { rulesFor, type Rule } from './rules';
import type { Launch } from './sandbox';
import { tempVariables } from './variables';

const TEMP_FOLDERS = ['/tmp', '/var/tmp'];

/** Where services keep their sockets. A read-only mount does not stop anyone from connecting to one. */
const RUNTIME_FOLDERS = ['/run', '/var/run', '/mnt/wslg'];

/** NixOS keeps its programs there. */
const SYSTEM_LINK = '/run/current-system';

const ISOLATION = [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-ipc',
  '--unshare-uts',
  '--die-with-parent',
  '--cap-drop',
  'ALL',
];

/** Opens the file of arguments, which keeps the environment out of the process list. */
const OPEN_ARGUMENTS = 'exec 4<"$1" && shift && exec "$@"';

/** Bubblewrap, with one private network for each session. */
export async function linuxBackend(env: Environment, proxy: HostProxy, root: string): Promise<Backend> {
  const bwrap = await requireProgram('bwrap', 'bubblewrap', env);
  const socat = await requireProgram('socat', 'socat', env);
  const nsenter = await requireProgram('nsenter', 'util-linux', env);

  const proxySocket = join(root, 'proxy');
  await proxy.listen({ path: proxySocket });

  const enclose = async (temp: string): Promise<Enclosure> => {
    const network = await PrivateNetwork.open({ bwrap, socat }, root, proxySocket);
    const joining = [
      nsenter,
      '--target',
      String(network.pid),
      '--user',
      '--net',
      '--preserve-credentials',
      '--',
    ];

    const wrap = async (order: Order): Promise<Launch> => {
      const file = join(order.folder, 'arguments');
      await writeFile(file, encode(await bubblewrapArguments(order, temp, env)));

      const command = [bwrap, '--args', '4', '--', order.launch.program, ...order.launch.args];
      // These programs run outside, so they get none of an environment in which a command may have set LD_PRELOAD.
      return {
        program: '/bin/sh',
        args: ['-c', OPEN_ARGUMENTS, 'sh', file, ...joining, ...command],
        cwd: '/',
        env: {},
      };
    };

    return {
      proxyPort: PROXY_PORT,
      get isOpen() {
        return network.isOpen;
      },
      forwardedPorts: () => network.forwarder.ports(),
      wrap,
      close: () => network.close(),
    };
  };
  return { enclose };
}

function encode(args: string[]): string {
  // A zero byte would end one argument and let the rest pass for options.
  if (args.some((arg) => arg.includes('\0'))) throw new Error('A variable or a path holds a zero byte');
  return args.map((arg) => `${arg}\0`).join('');
}

async function bubblewrapArguments(order: Order, temp: string, env: Environment): Promise<string[]> {
  const { launch, standIns, folder } = order;
  const temps = [...new Set((await rulesFor('hide', TEMP_FOLDERS)).map(({ path }) => path))];

  const rules = [...order.rules, ...(await cacheRules(order)), ...(await socketRules(env))];
  const args = [...ISOLATION, ...mountArguments(rules, temp, temps), '--chdir', launch.cwd];

  if (await ifReachable(lstat(SYSTEM_LINK))) {
    args.splice(args.indexOf('--dev'), 0, '--ro-bind', SYSTEM_LINK, SYSTEM_LINK);
  }
  for (const [index, { path, text }] of standIns.entries()) {
    await writeFile(join(folder, `stand-in-${index}`), text);
    args.push('--ro-bind', join(folder, `stand-in-${index}`), path);
  }
  for (const [name, value] of Object.entries({ ...launch.env, ...tempVariables('/tmp') })) {
    if (value !== undefined && /^[^=]+$/.test(name)) args.push('--setenv', name, value);
  }
  return args;
}

/** Mounts each of the project's caches where its program looks for the user's. */
async function cacheRules({ caches }: Order): Promise<Rule[]> {
  const rulesOf = async ({ path, own }: Order['caches'][number]): Promise<Rule[]> => {
    const real = await ifReachable(realpath(path));
    const rule: Rule = { path, access: 'write', isFolder: true, source: own };
    return [
      ...(real ? [{ ...rule, path: real }] : []),
      ...(real === path ? [] : [{ ...rule, needsCover: true }]),
    ];
  };
  return (await Promise.all(caches.map(rulesOf))).flat();
}

/** Hides the runtime folders, and every socket that the machine's programs have bound elsewhere. */
async function socketRules(env: Environment): Promise<Rule[]> {
  const table = (await ifReachable(readFile('/proc/net/unix', 'utf8'))) ?? '';
  const bound = new Set([...table.matchAll(/ \d+ (\/.*)$/gm)].map(([, path = '']) => path));
  const named = ['XDG_RUNTIME_DIR', 'SSH_AUTH_SOCK'].flatMap((name) => variable(env, name) ?? []);

  const sockets = (await rulesFor('hide', [...bound])).filter(({ isFolder }) => !isFolder);
  return [...(await rulesFor('hide', [...RUNTIME_FOLDERS, ...named])), ...sockets];
}
