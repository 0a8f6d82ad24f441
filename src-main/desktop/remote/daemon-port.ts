import type { WebContents } from 'electron';
import type { ClientMessage } from '../../../core/mirror/protocol';
import type { Daemon } from './daemon';

const CHANNEL = 'daemon-mirror';

/** Carries the page's mirror to the daemon that the window is on. The page never learns the token. */
export function carryToDaemon(contents: WebContents, shown: () => Promise<Daemon | undefined>): void {
  let line: ReturnType<Daemon['carry']> | undefined;
  const hangUp = (): void => {
    line?.close();
    line = undefined;
  };
  const deliver = (frame: string | null): void => {
    if (!contents.isDestroyed()) contents.send(CHANNEL, frame);
  };

  // Each page gets a connection of its own, so that it hears no answer that was meant for the one before.
  const receive = async (message: ClientMessage | undefined): Promise<void> => {
    if (!message) return;
    if (message.type !== 'hello') return line?.send(message);

    const daemon = await shown();
    hangUp();
    if (!contents.isDestroyed()) line = daemon?.carry(deliver);
  };

  contents.ipc.on(CHANNEL, (event, message?: ClientMessage) => {
    if (event.senderFrame === contents.mainFrame) void receive(message);
  });
  contents.on('did-navigate', hangUp).once('destroyed', hangUp);
}
