import type { Environment } from '../config/home';
import { foldersAbove } from '../files/real-path';
import type { Backend, Order } from './backend';
import { requireProgram } from './programs';
import type { HostProxy } from './proxy';
import { settle, type Rule } from './rules';
import type { Launch } from './sandbox';
import { tempVariables } from './variables';

/** What ordinary command-line programs need. The keychain and the opening of apps are left out. */
const BASE_PROFILE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read pseudo-tty user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow ipc-posix-shm ipc-posix-sem)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.FSEvents")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.logd")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.trustd.agent"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(allow system-socket (socket-domain AF_UNIX))
(allow file-read*)
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper")
  (subpath "/dev/fd"))`;

/** The shell that starts the sandbox runs outside it, and would run code from these. */
const STARTUP_VARIABLES = /^(DYLD_.*|BASH_FUNC_.*|BASH_ENV|ENV|SHELLOPTS|BASHOPTS|PS4)$/;

export interface Profile {
  text: string;
  /** Paths are parameters, so that none is ever read as part of the profile. */
  parameters: Record<string, string>;
}

/** In a profile the last rule that matches wins. `temp` is writable, and the only place for unix sockets. */
export function seatbeltProfile(rules: Rule[], temp: string): Profile {
  const parameters: Record<string, string> = {};
  const name = (path: string): string => {
    const key = `PATH_${Object.keys(parameters).length}`;
    parameters[key] = path;
    return `(param "${key}")`;
  };

  const settled = settle([...rules, { path: temp, access: 'write', isFolder: true }]);
  const lines = settled.map((rule) => clauseFor(rule, name(rule.path)));

  // Finding a real path looks at each folder on the way, also at a hidden one.
  const grants = settled.filter(({ access }) => access === 'read' || access === 'write');
  for (const folder of new Set(grants.flatMap(({ path }) => foldersAbove(path)))) {
    lines.push(`(allow file-read-metadata (literal ${name(folder)}))`);
  }

  // Rules go by path, so renaming a folder above a secret would uncover it.
  const secrets = settled.filter(({ access }) => access === 'hide');
  for (const folder of new Set(secrets.flatMap(({ path }) => foldersAbove(path)))) {
    lines.push(`(deny file-write-unlink (literal ${name(folder)}))`);
  }

  lines.push(`(allow network-bind network-inbound network-outbound (subpath ${name(temp)}))`);
  return { text: [BASE_PROFILE, ...lines].join('\n'), parameters };
}

function clauseFor({ access }: Rule, path: string): string {
  switch (access) {
    case 'write':
      return `(allow file-read* file-write* (subpath ${path}))`;
    case 'read':
      return `(allow file-read* (subpath ${path}))\n(deny file-write* (subpath ${path}))`;
    case 'pin':
      return `(deny file-write-unlink (literal ${path}))`;
    case 'protect':
      return `(deny file-write* (subpath ${path}))`;
    case 'hide':
      return `(deny file-read* file-write* (subpath ${path}))`;
  }
}

export function seatbeltLaunch(program: string, { launch, rules }: Order, temp: string): Launch {
  const { text, parameters } = seatbeltProfile(rules, temp);
  const definitions = Object.entries(parameters).flatMap(([key, path]) => ['-D', `${key}=${path}`]);
  const variables = Object.entries(launch.env).filter(([name]) => !STARTUP_VARIABLES.test(name));

  return {
    program,
    args: ['-p', text, ...definitions, '--', launch.program, ...launch.args],
    cwd: launch.cwd,
    env: { ...Object.fromEntries(variables), ...tempVariables(temp) },
  };
}

/** `sandbox-exec`. There is no private network, so commands share the machine's loopback. */
export async function macosBackend(env: Environment, proxy: HostProxy): Promise<Backend> {
  const program = await requireProgram('sandbox-exec', 'macOS', { ...env, PATH: '/usr/bin' });
  await proxy.listen({ host: '127.0.0.1', port: 0 });

  return {
    enclose: async (temp) => ({
      proxyPort: proxy.port,
      isOpen: true,
      wrap: async (order) => seatbeltLaunch(program, order, temp),
      close: async () => {},
    }),
  };
}
