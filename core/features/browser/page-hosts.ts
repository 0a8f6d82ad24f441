import { localPortOf } from '../../permissions/network';
import type { HostAccess } from '../../tools/tool';

/** A page can name any number of hosts. */
const MAX_NAMED = 20;

/**
 * Which hosts one session's pages may reach. Going to a page may ask the user. What a page loads never
 * does, or one news site would be fifty questions: it gets what needs no question, and the rest is named.
 */
export class PageHosts {
  private readonly approved = new Set<string>();
  private readonly destinations = new Map<string, Promise<boolean>>();
  private readonly blocked = new Set<string>();
  /** Where a page of this call was not allowed to go. */
  private refused: string | undefined;
  private isInCall = false;

  constructor(private access: HostAccess) {}

  /** Questions can be asked from here until `end`. */
  begin(access: HostAccess): void {
    this.access = access;
    this.isInCall = true;
    this.refused = undefined;
  }

  end(): void {
    this.isInCall = false;
    this.destinations.clear();
  }

  /** Puts a host to the gate, and lets pages use it from now on if it passes. */
  async request(host: string): Promise<boolean> {
    const isAllowed = (await this.isOpen(host)) || (await this.access.allows(host));
    if (isAllowed) this.approved.add(host);
    return isAllowed;
  }

  /** A page or a popup is about to go there. Between calls there is nobody to ask. */
  expectVisit(host: string): void {
    if (!this.isInCall || this.destinations.has(host)) return;

    const answer = this.request(host).then((isAllowed) => {
      if (!isAllowed) this.refused ??= host;
      return isAllowed;
    });
    this.destinations.set(host, answer);
  }

  /** Settles when no visit waits for an answer, and gives the first host that was refused. */
  async refusedVisit(): Promise<string | undefined> {
    await Promise.all(this.destinations.values());
    return this.refused;
  }

  /** The proxy's question, for every connection. */
  async admits(host: string): Promise<boolean> {
    const isAllowed = await (this.destinations.get(host) ?? this.isOpen(host));
    if (!isAllowed && this.blocked.size < MAX_NAMED) this.blocked.add(host);
    return isAllowed;
  }

  /** The hosts that were blocked since the last time. */
  takeBlocked(): string[] {
    const hosts = [...this.blocked].filter((host) => host !== this.refused && !this.approved.has(host));
    this.blocked.clear();
    return hosts;
  }

  private async isOpen(host: string): Promise<boolean> {
    const decision = await this.access.decisionOn(host);
    if (decision !== 'allow') return decision === 'ask' && this.approved.has(host);

    // The policy trusts this machine's servers with the agent, which is not to trust them with any site's scripts.
    return !localPortOf(host) || [...this.approved].some(localPortOf);
  }
}
