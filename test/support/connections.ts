import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

/** Holds this many connections open to an HTTP server of the test's own, and counts those that then get an answer. */
export async function countTaken(port: number, count: number) {
  const sockets: Socket[] = [];
  const answers: Promise<boolean>[] = [];

  while (sockets.length < count) {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    sockets.push(socket);
    answers.push(
      new Promise((resolve) => socket.on('data', () => resolve(true)).on('close', () => resolve(false))),
    );
    await once(socket, 'connect');
  }

  // The last goes first. An answer to another could close it, and so make room.
  const ask = (socket: Socket) => socket.write('HEAD / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n');
  ask(sockets.at(-1));
  await answers.at(-1);
  for (const socket of sockets.slice(0, -1)) ask(socket);

  const taken = (await Promise.all(answers)).filter(Boolean);
  for (const socket of sockets) socket.destroy();
  return taken.length;
}
