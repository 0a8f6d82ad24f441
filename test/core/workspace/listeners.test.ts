import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { findListeners } from '../../../core/workspace/listeners';

test.runIf(process.platform === 'linux')(
  'a socket that a command has only inherited is not its own',
  async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const marker = `inherits-${process.pid}`;
    const child = spawn('sh', ['-c', 'echo; read line'], {
      env: { PATH: process.env.PATH, MARKER: marker },
      stdio: ['pipe', 'pipe', 'ignore', server['_handle'].fd],
    });
    onTestFinished(() => {
      child.kill();
      server.close();
    });
    await once(child.stdout, 'data');

    const { own, others } = await findListeners([marker]);
    expect(own).toEqual([]);
    expect(others).toContain(server.address()['port']);
  },
);
