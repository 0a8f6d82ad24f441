import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { callWrite, setUpCli, until } from '../../support/cli';
import { callDelegate } from '../../support/delegation';
import { latch } from '../../support/engine';
import { missingPrograms } from '../../support/programs';

const TOKEN = 'a-lasting-token-0123456789abcdef';
const env = { FAR_TOKEN: TOKEN };

/** Passes bytes on to a port of loopback, and can cut the event streams among them. */
async function startProxy(port: number) {
  const streams: { head: string; socket: Socket }[] = [];
  const server = createServer((socket) => {
    const upstream = connect(port, '127.0.0.1');
    socket.on(
      'data',
      (bytes) => /^GET \S+\/events/.test(String(bytes)) && streams.push({ head: String(bytes), socket }),
    );
    socket.pipe(upstream).pipe(socket);
    for (const end of [socket, upstream])
      end.on('error', () => {}).on('close', () => [socket.destroy(), upstream.destroy()]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, streams };
}

async function startPair() {
  const far = await setUpCli();
  const daemon = far.start(['serve', '--port', '0'], { env: { CAIRN_SERVE_TOKEN: TOKEN } });
  await until(() => expect(daemon.seen.stdout).toContain('\n'));
  const { port, origin } = new URL(daemon.seen.stdout.trim());

  const proxy = await startProxy(Number(port));
  const remote = {
    kind: 'cairn',
    url: proxy.url,
    apiKeyEnv: 'FAR_TOKEN',
    folder: far.project,
    mode: 'normal',
  };
  const near = await setUpCli({
    config: JSON.stringify({ remotes: { far: remote }, retry: { firstDelaySeconds: 0.01 } }),
  });
  const get = async (path: string): Promise<any> =>
    (await fetch(`${origin}/api${path}`, { headers: { authorization: `Bearer ${TOKEN}` } })).json();
  return { far, near, proxy, get };
}

test.skipIf(missingPrograms('script'))(
  "a daemon's approvals are denied and allowed in the terminal that delegated",
  async () => {
    const { far, near } = await startPair();
    near.server.play(callDelegate({ task: 'Write two notes' }));
    far.server.play(callWrite('refused.txt'), callWrite('granted.txt', 'granted\n'), {
      text: 'One note is saved.',
    });

    const run = near.start(['run', 'Go'], { env, inTerminal: true });
    await run.reply('cloud_delegate(far)', 'y\n');
    await run.reply('[n]o: ', 'n\n');
    await until(() => expect(far.server.requests).toHaveLength(2));
    await run.reply('[n]o: ', 'y\n');

    const { code, stdout } = await run.ended;
    expect([code, far.has('refused.txt'), far.read('granted.txt'), near.has('granted.txt')]).toEqual([
      0,
      false,
      'granted\n',
      false,
    ]);
    expect(stdout).toMatch(/refused\.txt[^]*Asked by far[^]*granted\.txt[^]*One note is saved\./);
    expect(near.filesHolding(TOKEN)).toEqual([]);
  },
);

test('a stream that is cut resumes, the result is all of stdout, and Ctrl-C stops the daemon’s turn', async () => {
  const { far, near, proxy, get } = await startPair();
  const cut = latch();
  const glob = (pattern: string) => ({ calls: [{ name: 'glob', args: { pattern } }] });
  near.server.play(callDelegate());
  far.server.play(glob('*.before'), { ...glob('*.after'), hold: cut.opened }, { text: '**Found** nothing.' });

  const run = near.start(['run', '-y', 'Go'], { env });
  await until(() => expect(run.seen.stderr).toContain('*.before'));
  proxy.streams[0].socket.destroy();
  await until(() => expect(proxy.streams[1]?.head).toMatch(/last-event-id: \d+/i));
  cut.open();

  const { code, stdout, stderr } = await run.ended;
  expect([code, stdout]).toEqual([0, '**Found** nothing.\n']);
  expect(stderr.match(/\*\.\w+|reconnecting/g)).toEqual(['*.before', 'reconnecting', '*.after']);
  expect(near.server.requests).toHaveLength(1);

  near.server.play(callDelegate());
  far.server.play({ text: 'Counting slowly', fault: 'stall' });
  const stopped = near.start(['run', '-y', 'Again'], { env });
  await until(() => expect(far.server.requests).toHaveLength(4));
  stopped.child.kill('SIGINT');

  expect(await stopped.ended).toMatchObject({ code: 130, stdout: '' });
  const [{ id }] = await get('/sessions');
  expect((await get(`/sessions/${id}`)).ended.outcome).toBe('stopped');
});
