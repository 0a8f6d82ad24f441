import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freePort } from '../../support/free-port';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';
import { makeBox, serve } from './box';

const allowed = ['site.test', '127.0.0.1'];

describe.skipIf(missingPrograms('bwrap', 'socat'))('the network in the sandbox', () => {
  test('an allowed host is reached plainly and by tunnel, but not directly', async () => {
    const { port } = await serve((_, response) => response.end('hi'));
    const script = `curl -sS http://SITE.test:${port}; curl -sSp http://site.test:${port}; curl -s http://127.0.0.1:${port}`;
    expect(await makeBox().run(script, { allowed })).toEqual({ code: 7, output: 'hihi', refused: [] });
  });

  test("each launch's own policy refuses a host, and says why", async () => {
    const box = makeBox();
    const script = `curl -si http://site.test:${await freePort()}`;
    const [unlisted, local] = await Promise.all([
      box.run(script),
      box.run(script, { allowed: ['site.test'] }),
    ]);

    expect(unlisted.output).toMatch(/403[^]*site.test is not on the network allow list/);
    expect(local.output).toMatch(/403[^]*leads to the local address 127.0.0.1/);
    expect(unlisted.refused).toEqual(['site.test']);
  });

  test('a refused host hears nothing, by tunnel either, and the machine is reached only when allowed', async () => {
    const heard: string[] = [];
    const { port } = await serve(({ url }, response) => response.end(String(heard.push(url))));
    const box = makeBox();
    const script = `curl -sfp http://site.test:${port}/named; curl -sf --noproxy '' http://127.0.0.1:${port}/local`;

    expect(await box.run(script)).toMatchObject({ output: '', refused: ['site.test', `127.0.0.1:${port}`] });
    expect(heard).toEqual([]);
    expect(await box.run(script, { allowed: ['127.0.0.1'] })).toEqual({
      code: 0,
      output: '1',
      refused: ['site.test'],
    });
    expect(heard).toEqual(['/local']);
  });

  test('there is no interface but loopback', async () => {
    const { output } = await makeBox().run('node -p "Object.keys(os.networkInterfaces()).join()"');
    expect(output).toBe('lo\n');
  });

  test("the user's own proxy carries what is allowed", async () => {
    const { server, port } = await serve((request, response) => response.end(`${request.url} `));
    server.on('connect', ({ url }, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end(`HTTP/1.0 200 OK\r\n\r\n${url}`));
    });
    const box = makeBox({}, { ALL_PROXY: `http://127.0.0.1:${port}` }, '');

    const { output } = await box.run('curl -sS http://site.test/a; curl -sSp http://site.test', { allowed });
    expect(output).toBe('http://site.test/a site.test:80');
  });

  test('npm installs from a registry through the proxy, and runs the tests', async () => {
    const box = makeBox({
      'package.json': JSON.stringify({ scripts: { test: `node -p "require('tiny')"` } }),
    });
    const manifest = { name: 'tiny', version: '1.0.0' };
    writeFiles(box.root, {
      'package/package.json': JSON.stringify(manifest),
      'package/index.js': 'module.exports = 6 * 7',
      'user/.npmrc': '',
    });
    execFileSync('tar', ['czf', 'tiny.tgz', 'package'], { cwd: box.root });

    const { port } = await serve(({ url, headers }, response) => {
      const versions = { '1.0.0': { ...manifest, dist: { tarball: `http://${headers.host}/tiny.tgz` } } };
      response.end(
        url === '/tiny.tgz'
          ? readFileSync(join(box.root, 'tiny.tgz'))
          : JSON.stringify({ name: 'tiny', versions }),
      );
    });
    const script = `export npm_config_registry=http://site.test:${port} npm_config_update_notifier=false
      npm install --no-audit tiny && npm test`;
    expect(await box.run(script, { allowed })).toMatchObject({
      code: 0,
      output: expect.stringContaining('\n42\n'),
    });
  });

  test('a dev server is reached from a second command and from the machine, until it stops', async () => {
    const [box, port, stop] = [makeBox(), await freePort(), new AbortController()];
    const url = `http://127.0.0.1:${port}`;
    const fetchText = () =>
      fetch(url).then(
        (response) => response.text(),
        () => 'unreachable',
      );
    const serving = box.run(
      `node -e "http.createServer((_, r) => r.end('page')).listen(${port}, 'localhost')"`,
      { signal: stop.signal },
    );

    await expect.poll(fetchText, { timeout: 15_000 }).toBe('page');
    expect((await box.run(`curl -s http://localhost:${port}`)).output).toBe('page');
    expect((await box.run(`curl -s http://localhost:${port}`, { sessionId: 'two' })).code).toBe(7);

    stop.abort();
    await serving;
    expect(await fetchText()).toBe('unreachable');
  });
});
