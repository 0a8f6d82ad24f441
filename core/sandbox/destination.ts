import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { variable, type Environment } from '../config/home';

export type Resolver = (host: string) => Promise<string[]>;

export interface Destination {
  /** As a URL has it: in lower case, an address in its usual form, and IPv6 in brackets. */
  host: string;
  port: number;
}

const HOST_NAME = /^(?=.{1,253}$)[a-z0-9_][a-z0-9_-]{0,62}(\.[a-z0-9_][a-z0-9_-]{0,62})*$/;
const AUTHORITY = /^([\w.-]+|\[[\da-f:.]+\]):(\d{1,5})$/i;
const MAX_PORT = 65_535;

/** This machine and its link, where a cloud keeps its credentials service. */
const LOCAL_NETWORKS = [
  ['0.0.0.0', 8],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['::', 127],
  ['fe80::', 10],
  ['fd00:ec2::', 32],
] as const;

export async function resolveHost(host: string): Promise<string[]> {
  const results = await lookup(host, { all: true });
  return results.map(({ address }) => address);
}

export function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** Parses `host:port`. Gives nothing if it is malformed. */
export function parseDestination(authority: string): Destination | undefined {
  const [, name, digits] = AUTHORITY.exec(authority) ?? [];
  const host = name && parseUrl(`http://${name}`)?.hostname.replace(/\.$/, '');
  const port = Number(digits);

  if (!host || port < 1 || port > MAX_PORT) return undefined;
  return HOST_NAME.test(host) || isIP(withoutBrackets(host)) ? { host, port } : undefined;
}

/** Adds the port to any name or address of this machine. */
export function withLocalPort(host: string, port: number): string {
  const isLocal = /^((.+\.)?localhost|(127|0)\.[\d.]+|\[::(1|ffff:(7f..|0):\w+)?\])$/.test(host);
  return isLocal ? `${host}:${port}` : host;
}

export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

export function asHost(address: string): string {
  return isIPv6(address) ? `[${address}]` : address;
}

export function isLocalAddress(address: string): boolean {
  const familyOf = (each: string): 'ipv4' | 'ipv6' => (isIPv6(each) ? 'ipv6' : 'ipv4');
  const local = new BlockList();

  for (const [network, bits] of LOCAL_NETWORKS) local.addSubnet(network, bits, familyOf(network));
  return local.check(address, familyOf(address));
}

/** The proxy that the user's own variables name for a destination. */
export function upstreamFor(
  env: Environment,
  scheme: 'http' | 'https',
  { host, port }: Destination,
): URL | undefined {
  const setting = (name: string): string | undefined =>
    variable(env, name) ?? variable(env, name.toUpperCase());
  const isExempt = (entry: string): boolean => {
    const domain = entry.replace(/^\*?\./, '');
    const names = [withoutBrackets(host), host, `${host}:${port}`];
    return entry === '*' || names.some((name) => name === domain || name.endsWith(`.${domain}`));
  };

  const proxy = setting(`${scheme}_proxy`) ?? setting('all_proxy');
  const exemptions =
    setting('no_proxy')
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  if (!proxy || exemptions.some(isExempt)) return undefined;

  const url = parseUrl(proxy.includes('://') ? proxy : `http://${proxy}`);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new Error('the proxy variables name a proxy that is neither HTTP nor HTTPS');
}
