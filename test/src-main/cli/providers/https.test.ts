import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { DONE, setUpProvider } from '../../../support/faults';
import { PROTOCOLS } from '../../../support/model-server';
import { makeScratch } from '../../../support/scratch';

const FAR_URL = 'https://models.invalid/v1';

/** A model server with a self-signed certificate, and the variable that makes it trusted. */
async function setUpSecure(protocol = 'openai') {
  const { project, remove } = makeScratch();
  onTestFinished(remove);

  const [key, cert] = [join(project, 'key.pem'), join(project, 'cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=models.invalid'.split(' ');
  const names = 'subjectAltName=DNS:models.invalid,IP:127.0.0.1';
  execFileSync('openssl', [...request, '-addext', names, '-keyout', key, '-out', cert], { stdio: 'pipe' });

  const tls = { key: readFileSync(key, 'utf8'), cert: readFileSync(cert, 'utf8') };
  const provider = await setUpProvider({ protocol, tls, replies: () => DONE });
  return { ...provider, trust: { NODE_EXTRA_CA_CERTS: cert } };
}

/** A proxy that asks for a password, and opens every tunnel to one loopback server, whatever host it names. */
async function startTunnelProxy(target: string) {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    tunnels.push({ url, headers });
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:right-password')}`) {
      client.on('error', () => {}).end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      return;
    }

    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    pipeline(client, connect(Number(new URL(target).port), '127.0.0.1'), client, () => {});
  });

  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());

  const variables = (password: string) => ({
    HTTPS_PROXY: `http://me:${password}@127.0.0.1:${proxy.address().port}`,
    CAIRN_BASE_URL: FAR_URL,
  });
  return { tunnels, variables };
}

test.each(PROTOCOLS)(
  'a self-signed certificate is reported at once, and works once it is trusted (%s)',
  async (protocol) => {
    const { run, server, trust } = await setUpSecure(protocol);
    const { result, of } = await run();

    expect(result.error).toMatchObject({
      code: 'model.certificate',
      message: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
    expect([of('step').length, server.paths]).toEqual([1, []]);
    expect((await run(['Go'], trust)).result.answer).toBe('Done.');
  },
);

test('HTTPS goes through a tunnel, which shows the proxy no key and still checks the certificate', async () => {
  const { run, server, trust } = await setUpSecure();
  const { tunnels, variables } = await startTunnelProxy(server.origin);

  expect((await run(['Go'], variables('right-password'))).result.error.code).toBe('model.certificate');
  expect((await run(['Go'], { ...variables('right-password'), ...trust })).result.answer).toBe('Done.');

  expect(tunnels.map(({ url }) => url)).toEqual(['models.invalid:443', 'models.invalid:443']);
  expect(JSON.stringify(tunnels)).not.toContain(server.env().CAIRN_API_KEY);
  expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization');
});

test('a proxy that refuses the tunnel is reported at once, without its password', async () => {
  const { run, server, filesHolding } = await setUpSecure();
  const { variables } = await startTunnelProxy(server.origin);
  const { result, of, stderr } = await run(['Go'], variables('wrong-password'));

  expect(result.error.message).toMatch(/proxy.*407/i);
  expect(of('step')).toHaveLength(1);
  expect(stderr).not.toContain('wrong-password');
  expect(filesHolding('wrong-password')).toEqual([]);
});
