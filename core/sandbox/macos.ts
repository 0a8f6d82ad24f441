import type { Environment } from '../config/home';
import { foldersAbove } from '../files/real-path';
import type { Backend, Order } from './backend';
import { requireProgram } from './programs';
import type { HostProxy } from './proxy';
import { settle, type Rule } from './rules';
import type { Launch } from './sandbox';
import { tempVariables } from './variables';

/**
 * What ordinary command-line programs need. Left out are the keychain, the opening of apps, other programs' variables,
 * the certificate service, which would fetch addresses for a command, and every terminal that the command has not opened itself.
 */
const BASE_PROFILE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read pseudo-tty user-preference-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow iokit-get-properties)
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
  (global-name "com.apple.system.opendirectoryd.membership"))
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))
(allow system-socket (socket-domain AF_UNIX))
(allow file-read*)
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper")
  (subpath "/dev/fd") (regex #"^/dev/ttys"))
(deny file-read-data file-write-data
  (require-all (regex #"^/dev/ttys") (require-not (extension "com.apple.sandbox.pty"))))`;

/** A bare `mktemp` ignores TMPDIR. The folder that it uses cannot be listed, so other programs' names stay unknown. */
const MKTEMP = String.raw`(allow file-read* file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/tmp\.[A-Za-z0-9]+(/|$)"))
(allow file-read-metadata (regex #"^/private(/tmp|/var(/folders(/[^/]+(/[^/]+(/T)?)?)?)?)?$"))`;

/** The shell that starts the sandbox runs outside it, and would run code from these. */
const STARTUP_VARIABLES = /^(DYLD_.*|BASH_FUNC_.*|BASH_ENV|ENV|SHELLOPTS|BASHOPTS|PS4)$/;

export interface Profile {
  text: string;
  /** Paths are parameters, so that none is ever read as part of the profile. */
  parameters: Record<string, string>;
}

/** In a profile the last rule that matches wins. `temp` is writable, and the only place for unix sockets. */
export function seatbeltProfile(rules: Rule[], temp: string, closedPorts: number[] = []): Profile {
  const parameters: Record<string, string> = {};
  const name = (path: string): string => {
    const key = `PATH_${Object.keys(parameters).length}`;
    parameters[key] = path;
    return `(param "${key}")`;
  };

  const settled = settle([
    ...rules.filter(({ source }) => !source),
    { path: temp, access: 'write', isFolder: true },
  ]);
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

  // Programs reach a toolchain through its link, and a link is read as metadata.
  for (const { path } of rules.filter(({ source }) => source))
    for (const each of [path, ...foldersAbove(path)])
      lines.push(`(allow file-read-metadata (literal ${name(each)}))`);

  lines.push(
    MKTEMP,
    `(allow network-bind (local unix-socket (subpath ${name(temp)})))`,
    `(allow network-outbound (remote unix-socket (subpath ${name(temp)})))`,
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  );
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

export function seatbeltLaunch(program: string, order: Order, temp: string, closedPorts: number[]): Launch {
  const { launch, rules, caches } = order;
  const writable = caches.map(({ own }): Rule => ({ path: own, access: 'write', isFolder: true }));
  const redirects = caches.flatMap(({ redirect, own }) => (redirect ? [[redirect, own]] : []));
  const maven = caches.find(({ name }) => name === 'maven');
  if (maven) redirects.push(['MAVEN_OPTS', `${launch.env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${maven.own}`]);

  const { text, parameters } = seatbeltProfile([...rules, ...writable], temp, closedPorts);
  const definitions = Object.entries(parameters).flatMap(([key, path]) => ['-D', `${key}=${path}`]);
  const variables = Object.entries(launch.env).filter(([name]) => !STARTUP_VARIABLES.test(name));

  return {
    program,
    args: ['-p', text, ...definitions, '--', launch.program, ...launch.args],
    cwd: launch.cwd,
    env: { ...Object.fromEntries([...variables, ...redirects]), ...tempVariables(temp) },
  };
}

/** `sandbox-exec`. There is no private network, so commands share the machine's loopback, less its closed ports. */
export async function macosBackend(env: Environment, proxy: HostProxy): Promise<Backend> {
  const program = await requireProgram('sandbox-exec', 'macOS', { ...env, PATH: '/usr/bin' });
  await proxy.listen({ host: '127.0.0.1', port: 0 });

  return {
    enclose: async (temp) => ({
      proxyPort: proxy.port,
      isOpen: true,
      forwardedPorts: async () => [],
      async wrap(order) {
        const ports = (await order.closedPorts?.()) ?? [];
        return seatbeltLaunch(
          program,
          order,
          temp,
          ports.filter((port) => port !== proxy.port),
        );
      },
      close: async () => {},
    }),
  };
}
