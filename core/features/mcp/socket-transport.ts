import { once } from 'node:events';
import { deserializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import { WebSocket } from 'ws';
import { errorCode } from '../../errors/user-error';
import type { Endpoint } from './definition';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MEGABYTES, type Link } from './link';

/** One message a frame, under the subprotocol `mcp`. The SDK has no WebSocket transport of its own. */
export class SocketTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  private socket: WebSocket | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly link: Link,
  ) {}

  async start(): Promise<void> {
    const { url, headers } = this.endpoint;
    const socket = (this.socket = new WebSocket(url, 'mcp', { headers, maxPayload: MAX_MESSAGE_BYTES }));

    socket.on('message', (data: Buffer) => this.read(data.toString()));
    socket.on('error', (error) =>
      errorCode(error) === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH'
        ? this.link.fail('mcp.tooLarge', { limit: MAX_MESSAGE_MEGABYTES })
        : this.link.fail('mcp.unreachable', { detail: error.message || (errorCode(error) ?? '') }),
    );
    socket.on('close', () => {
      this.link.fail('mcp.disconnected');
      this.onclose?.();
    });
    await once(socket, 'open');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.socket?.send(JSON.stringify(message));
  }

  async close(): Promise<void> {
    this.socket?.terminate();
  }

  private read(text: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(text);
    } catch {
      return this.link.printed(`${text}\n`);
    }
    this.onmessage?.(message);
  }
}
