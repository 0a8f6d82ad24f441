import { readFile } from 'node:fs/promises';
import tls from 'node:tls';
import { variable, type Environment } from '../../../core/config/home';
import { unlessMissing } from '../../../core/errors/user-error';

/**
 * Who may vouch for a daemon's certificate. Node leaves out the system's authorities, where a company's or a home
 * server's is. An old Electron cannot list those, and ignores Node's variable for more, so that is read here.
 */
export async function trustedAuthorities(env: Environment): Promise<string[]> {
  const { getCACertificates: list } = tls as { getCACertificates?: (store: string) => string[] };
  const path = variable(env, 'NODE_EXTRA_CA_CERTS');
  const extra = path && (await unlessMissing(readFile(path, 'utf8')));

  return [...tls.rootCertificates, ...(list?.('system') ?? []), ...(extra ? [extra] : [])];
}
