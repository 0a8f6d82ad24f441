import type { Environment } from '../config/home';

const LOOPBACK = 'localhost,127.0.0.1,::1,0.0.0.0,.localhost';

/** The variables that send package managers, git and Node through the proxy. */
export function proxyVariables(url: string): Environment {
  return {
    HTTP_PROXY: url,
    http_proxy: url,
    HTTPS_PROXY: url,
    https_proxy: url,
    ALL_PROXY: url,
    all_proxy: url,
    NO_PROXY: LOOPBACK,
    no_proxy: LOOPBACK,
    npm_config_proxy: url,
    npm_config_https_proxy: url,
    npm_config_noproxy: LOOPBACK,
    // With a new cache, npm would ask the registry about itself, and end the output with the answer.
    npm_config_update_notifier: 'false',
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
    CARGO_HTTP_PROXY: url,
    PIP_PROXY: url,
    GIT_HTTP_PROXY_AUTHMETHOD: 'basic',
    NODE_USE_ENV_PROXY: '1',
  };
}

export function tempVariables(folder: string): Environment {
  return { TMPDIR: folder, TMP: folder, TEMP: folder };
}

const OWN_NAMES = new Set(
  Object.keys({ ...proxyVariables(''), ...tempVariables('') }).map((name) => name.toLowerCase()),
);

/** Leaves out what the sandbox sets for each launch, in any letter case, since npm reads them all. */
export function withoutSandboxVariables<Value>(variables: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !OWN_NAMES.has(name.toLowerCase())));
}
