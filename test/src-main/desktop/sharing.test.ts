import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { knownKeys } from '../../../core/model/providers';
import { Sharing } from '../../../src-main/desktop/remote/sharing';
import { openWindow, refusalOf, startEngine } from '../../support/engine';
import { freePort } from '../../support/free-port';

async function setUp() {
  const { engine, project } = await startEngine();
  const stored = {};
  const store: any = { get: (key) => stored[key], set: (key, value) => (stored[key] = value) };

  const launch = async () => {
    const sharing = new Sharing(engine, store, project, () => {});
    onTestFinished(() => sharing.close());
    await sharing.resume();
    return sharing;
  };
  return { engine, stored, launch, sharing: await launch(), port: await freePort() };
}

const tokenOf = (link: string) => new URL(link).searchParams.get('token');
const statusOf = (link: string) =>
  fetch(link.replace('/?', '/mirror?')).then(
    ({ status }) => status,
    () => 'refused',
  );

test('it is off at first, and once on keeps its link over a restart, with the token among the keys', async () => {
  const { engine, stored, launch, sharing, port } = await setUp();
  expect(sharing.state).toMatchObject({ isOn: false, isOnNetwork: false, links: [] });

  await sharing.change({ isOn: true, port });
  const [link] = sharing.state.links;
  await sharing.close();

  const again = await launch();
  expect(again.state.links).toEqual([link]);
  expect(await statusOf(link)).toBe(426);
  expect(JSON.stringify(stored)).not.toContain(tokenOf(link));
  expect(await knownKeys((await engine.loadConfig(null)).config, engine)).toContain(tokenOf(link));

  await again.change({ isOn: false });
  expect(await statusOf(link)).toBe('refused');
});

test('a new link drops whoever is connected, and the old one is refused', async () => {
  const { sharing, port } = await setUp();
  await sharing.change({ isOn: true, port });
  const [old] = sharing.state.links;
  const socket = new WebSocket(old.replace('http', 'ws').replace('/?', '/mirror?'));
  await once(socket, 'open');

  await Promise.all([sharing.renewLink(), once(socket, 'close')]);
  expect(await statusOf(old)).toBe(401);
  expect(await statusOf(sharing.state.links[0])).toBe(426);
});

// Only Linux answers on all of 127/8, which stands in here for another address of the machine.
test.runIf(process.platform === 'linux')('it listens beyond 127.0.0.1 only when asked to', async () => {
  const { sharing, port } = await setUp();
  await sharing.change({ isOn: true, port });
  const elsewhere = sharing.state.links[0].replace('127.0.0.1', '127.0.0.2');
  expect(await statusOf(elsewhere)).toBe('refused');

  await sharing.change({ isOnNetwork: true });
  expect(await statusOf(elsewhere)).toBe(426);
});

test('a proxy’s name is taken as people write it, and a bad one changes nothing', async () => {
  const { sharing, port } = await setUp();
  await sharing.change({ isOn: true, port, names: ['https://Cairn.Example.com/', 'desk.test:8443'] });
  const { links } = sharing.state;
  expect(links.map((link) => new URL(link).origin)).toEqual([
    'https://cairn.example.com',
    'https://desk.test:8443',
    `http://127.0.0.1:${port}`,
  ]);

  for (const name of ['*.example.com', 'example.com/cairn', 'me@example.com', ''])
    expect(await refusalOf(sharing.change({ names: [name] }))).toMatchObject({ key: 'remote.badName' });
  expect(sharing.state.links).toEqual(links);
});

test('a port that is taken is said so, and no link is shown until it is free', async () => {
  const { sharing, port } = await setUp();
  const other = createServer().listen(port, '127.0.0.1');
  await once(other, 'listening');

  await sharing.change({ isOn: true, port });
  expect(sharing.state).toMatchObject({ links: [], problem: { message: { key: 'remote.portTaken' } } });

  await once(other.close(), 'close');
  await sharing.change({});
  expect(sharing.state).toMatchObject({ links: [expect.any(String)], problem: null });
});

test('a browser can neither see nor change remote control', async () => {
  const { view, send } = await openWindow((await startEngine()).engine);
  const refused = { key: 'remote.desktopOnly' };

  expect((await view('remote'))().failure.message).toEqual(refused);
  for (const name of ['share', 'renewLink', 'connect', 'forget', 'move'])
    expect(await refusalOf(send(`remote.${name}`, { link: '', to: 'local' }))).toEqual(refused);
});
