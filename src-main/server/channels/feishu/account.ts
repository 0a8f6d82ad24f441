import { variable, type Environment } from '../../../../core/config/home';
import type { FeishuConfig } from '../../../../core/config/schema';
import { UserError } from '../../../../core/errors/user-error';
import { isLoopback } from '../../../../core/model/base-url';
import { cleanKey } from '../../../../core/model/providers';

export interface Account {
  appId: string;
  appSecret: string;
  /** The API's base URL, with no slash at its end. */
  domain: string;
}

/** With any other id, the SDK neither connects nor fails. */
const APP_ID = /^cli_[\da-fA-F]{16}$/;

const DOMAINS = new Map([
  ['feishu', 'https://open.feishu.cn'],
  ['lark', 'https://open.larksuite.com'],
]);

export function feishuAccount({ appId = '', appSecretEnv, domain }: FeishuConfig, env: Environment): Account {
  if (!APP_ID.test(appId)) throw new UserError('feishu.badAppId');

  // The name is not repeated, because it may be the secret itself, pasted in the wrong place.
  const appSecret = cleanKey(variable(env, appSecretEnv) ?? '');
  if (!appSecret) throw new UserError('feishu.noSecret');

  return { appId, appSecret, domain: DOMAINS.get(domain.toLowerCase()) ?? baseUrlOf(domain) };
}

/** The secret is sent there, so only loopback may go without TLS. */
function baseUrlOf(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (!url || !isSafe) throw new UserError('feishu.badDomain');

  return url.origin + url.pathname.replace(/\/$/, '');
}
