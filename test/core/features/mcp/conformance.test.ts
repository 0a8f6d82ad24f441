import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startProcess } from '../../../support/cli';
import { startWithServers } from '../../../support/mcp';
import { makeScratch } from '../../../support/scratch';

const ROOT = join(import.meta.dirname, '../../../..');
const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';

/** `npm run test:mcp-conformance` runs every scenario. Those left out of CI are slow together, and one measures time. */
const IS_WHOLE = process.env.npm_lifecycle_event === 'test:mcp-conformance';
const QUICK = ['auth/scope-step-up'];

/** What Cairn does not do: sign in with no user. */
const UNSUPPORTED = ['auth/client-credentials-jwt', 'auth/client-credentials-basic'];

/** Their metadata names another issuer than the one asked for, which RFC 8414 says to refuse. */
const WRONG_ISSUER = ['auth/metadata-var2', 'auth/metadata-var3'];
const KNOWN_TO_FAIL = [...UNSUPPORTED, ...WRONG_ISSUER];

/** The suite's name for a client that has a published description. It is compared, and never fetched. */
const clientMetadataUrl = 'https://conformance-test.local/client-metadata.json';

/** Does what a user would: adds the server, has the model call its tools, and signs in when asked, twice at most. */
async function useServer({ url, context }) {
  const oauth = { clientId: context.client_id, clientSecret: context.client_secret, clientMetadataUrl };
  const openUrl = async (page: string) => {
    await fetch(page);
  };
  const ask = async () => ({ action: 'accept' as const });
  const { states, act, call, engine } = await startWithServers(
    { s: { url, oauth } },
    { host: { openUrl, ask } },
  );

  try {
    for (let signIns = 0; ; signIns++) {
      const [{ status, provides = [] }] = await states(true);
      for (const name of status === 'ready' ? provides : []) await call(name, { a: 2, b: 3 });

      const [after] = await states();
      if (after.status !== 'signIn' || signIns === 2) return after.detail;
      await act('s', 'signIn');
    }
  } catch (error) {
    return error.message;
  } finally {
    await engine.close();
  }
}

async function runSuite(args: string[]) {
  const relay = createServer((socket) =>
    socket.once('data', async (data) => {
      const job = JSON.parse(data.toString());
      const problem = await useServer(job);
      if (problem && IS_WHOLE) console.info(`${job.scenario}: ${problem}`);
      socket.end(problem ? '1' : '0');
    }),
  );
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const scratch = makeScratch();
  onTestFinished(() => (relay.close(), scratch.remove()));

  const command = `node test/support/mcp/conformance-client.mjs ${(relay.address() as AddressInfo).port}`;
  const line = [SUITE, 'client', '--command', command, '--output-dir', scratch.project, ...args];
  const ended = await startProcess(process.execPath, line, { cwd: ROOT }).ended;

  const checks = readdirSync(scratch.project, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('checks.json'))
    .flatMap((path) => JSON.parse(readFileSync(join(scratch.project, path), 'utf8')))
    .filter(({ status }) => status !== 'INFO');
  return { ...ended, checks };
}

function allScenarios() {
  const listed = execFileSync(process.execPath, [SUITE, 'list', '--client'], { cwd: ROOT, encoding: 'utf8' });
  return [...listed.matchAll(/^\s+- (\S+)/gm)].map(([, name]) => name);
}

const scenarios = (IS_WHOLE ? allScenarios() : QUICK).map((name) => [
  name,
  KNOWN_TO_FAIL.includes(name) ? 'is known to fail' : 'passes',
]);

test.each(scenarios)("the protocol's conformance scenario %s %s", async (scenario, outcome) => {
  const { code, checks } = await runSuite(['--scenario', scenario]);
  const unmet = checks
    .filter(({ status }) => status !== 'SUCCESS')
    .map(({ id, status }) => `${id}: ${status}`);

  expect(checks.length).toBeGreaterThan(0);
  expect({ code, unmet }).toMatchObject(outcome === 'passes' ? { code: 0, unmet: [] } : { code: 1 });
});
