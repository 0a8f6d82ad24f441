import type { AgentConnection, ClientCapabilities, SessionUpdate } from '@agentclientprotocol/sdk';
import type { Language } from '../../../resources/translations';
import { literal } from './markdown';

/** The other end of the connection. */
export interface Editor {
  connection: AgentConnection;
  capabilities: ClientCapabilities;
  language: Language;
}

/** Sends one session's updates in order, although some must first be read from disk. */
export class Outbox {
  private last: Promise<void> = Promise.resolve();

  constructor(
    private readonly editor: Editor,
    private readonly sessionId: string,
  ) {}

  /** A promise that is given must not reject. */
  send(pending: SessionUpdate | Promise<SessionUpdate>): void {
    const { sessionId, editor } = this;
    const write = async (): Promise<void> =>
      editor.connection.client.notify('session/update', { sessionId, update: await pending });

    // A write that fails closes the connection, and that is where it is dealt with.
    this.last = this.last.then(write).catch(() => {});
  }

  /** Cairn's own words, apart from the model's. */
  tell(markdown: string): void {
    this.send({
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text: `\n\n${markdown}\n\n` },
    });
  }

  warn(text: string): void {
    if (this.editor.capabilities.session?.notices)
      this.send({ sessionUpdate: 'notice', severity: 'warning', title: text });
    else this.tell(`> ${literal(text)}`);
  }

  /** A request or a response must wait for this, or it could overtake the updates that it follows from. */
  sent(): Promise<void> {
    return this.last;
  }
}
