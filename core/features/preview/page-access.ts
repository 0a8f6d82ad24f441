import { searchChecks } from '../../agent/gate/call-limits';
import { allowedHostsOf } from '../../agent/gate/session-hosts';
import { UserError } from '../../errors/user-error';
import { folderPolicy } from '../../permissions/folder-policy';
import { localPortOf } from '../../permissions/network';
import { judge, type Policy } from '../../permissions/policy';
import { touchesOf } from '../../permissions/touches';
import type { Verdict } from '../../permissions/verdict';
import { parseDestination, withLocalPort } from '../../sandbox/destination';
import { portsOf } from './offers';
import type { PreviewServices } from './previews';
import type { SitePlan } from './site';

/** Each is named in the headers of every answer. */
const MAX_HOSTS = 100;

/** Reading the policy means finding the session's ports, and a page can ask for that as fast as it likes. */
const FRESH_MS = 250;

/** A rule about the agent's own browser, or about its reading, holds for a preview too. */
const TOOLS = { host: 'browser', file: 'read_file' };

/** `ask` is a host that the user can allow. */
export type HostStanding = 'allow' | 'ask' | 'deny';

interface Reading {
  policy: Policy;
  /** Those of the session's servers, and of the one that is shown. */
  ports: number[];
}

/** What a page may read and reach. The agent wrote it, so it gets what the agent gets without a question. */
export class PageAccess {
  /** A browser must be given hosts by name, while rules have wildcards and exceptions. These are the names seen so far. */
  private readonly wanted = new Set<string>();
  private current: Promise<Reading> | undefined;
  private readAt = 0;
  /** Those of the page that was loaded last. */
  private served: string[] = [];

  constructor(
    private readonly services: PreviewServices,
    private readonly plan: SitePlan,
  ) {}

  /** Secrets stay hidden in `bypass` mode too. */
  async mayRead(path: string): Promise<boolean> {
    const { policy } = await this.read(Infinity);
    return searchChecks({ ...policy, mode: 'normal' }, TOOLS.file).mayRead(path);
  }

  /** A page's hosts are worked out as it loads, and serve for its parts. */
  async hostsFor(what: 'page' | 'part'): Promise<string[]> {
    if (what === 'page') this.served = await this.allowedHosts(FRESH_MS);
    return this.served;
  }

  isServed(host: string): boolean {
    return this.served.includes(host);
  }

  /** Whether the page has a host that it has since lost, or lacks one that it wanted and may now have. */
  async haveHostsChanged(): Promise<boolean> {
    const hosts = await this.allowedHosts(0);
    const isGained = (host: string): boolean => this.wanted.has(host) && !this.isServed(host);
    return hosts.some(isGained) || this.served.some((host) => !hosts.includes(host));
  }

  async want(host: string): Promise<HostStanding> {
    if (!this.isReachable(host) || (this.wanted.size >= MAX_HOSTS && !this.wanted.has(host))) return 'deny';
    this.wanted.add(host);

    const { decision, rules } = await verdictOn(host, (await this.read(FRESH_MS)).policy);
    return decision === 'ask' && rules.length === 0 ? 'deny' : decision;
  }

  /** Grants a host to the session, as an approval's "for this session" does. */
  async allow(host: string): Promise<void> {
    if ((await this.want(host)) === 'deny') throw new UserError('preview.hostDenied', { host });

    const { session } = this.plan;
    const { rules } = await verdictOn(host, (await this.read(FRESH_MS)).policy);
    await session.withLock(() => {
      session.log.append({ type: 'grants.set', grants: [...new Set([...session.state.grants, ...rules])] });
      return session.log.sync();
    });
    this.services.approvals.reconsider();
  }

  private async allowedHosts(maxAgeMs: number): Promise<string[]> {
    const { policy, ports } = await this.read(maxAgeMs);
    const named = [
      ...ports.flatMap((port) => [`localhost:${port}`, `127.0.0.1:${port}`]),
      ...policy.network,
      ...policy.allow.flatMap((rule) => /\(domain:(.+)\)$/.exec(rule)?.[1] ?? []),
    ];

    const hosts: string[] = [];
    for (const host of new Set([...this.wanted, ...named.slice(0, MAX_HOSTS)]))
      if (this.isReachable(host) && (await verdictOn(host, policy)).decision === 'allow') hosts.push(host);
    return hosts;
  }

  private read(maxAgeMs: number): Promise<Reading> {
    if (this.current && Date.now() - this.readAt < maxAgeMs) return this.current;
    this.readAt = Date.now();
    return (this.current = this.readPolicy());
  }

  private async readPolicy(): Promise<Reading> {
    const { services } = this;
    const { session, shows } = this.plan;
    const { workspace, mode, folders, grants } = session.state;

    const own = await folderPolicy(
      services,
      await services.loadConfig(workspace),
      shows.folder,
      mode,
      folders,
    );
    const ports = [...(await portsOf(services, session.id)), ...('port' in shows ? [shows.port] : [])];
    const policy: Policy = {
      ...own,
      allow: [...own.allow, ...grants],
      network: [...own.network, ...allowedHostsOf(session)],
      ownsPort: async (port) => ports.includes(port),
    };
    return { policy, ports };
  }

  /** A host must be spelled as the gate spells it, or a rule could be passed by another spelling. */
  private isReachable(host: string): boolean {
    const port = localPortOf(host);
    const destination = parseDestination(port ? host : `${host}:80`);
    if (!destination || host.startsWith('[') || withLocalPort(destination.host, destination.port) !== host)
      return false;

    return port === undefined || (this.plan.isOnThisMachine && !this.plan.isOwnPort(port));
  }
}

async function verdictOn(host: string, policy: Policy): Promise<Verdict> {
  return judge(policy, TOOLS.host, await touchesOf({ host }, policy));
}
