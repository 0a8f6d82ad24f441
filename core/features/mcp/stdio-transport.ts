import { stat } from 'node:fs/promises';
import {
  deserializeMessage,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { errorCode, errorText } from '../../errors/user-error';
import type { ChildExit, StartedChild } from '../../workspace/child-process';
import type { Program } from './definition';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MEGABYTES, type Link } from './link';

/** The end of its input asks a server to leave, and reaches one that no signal does, as in a container. */
const FAREWELL_MS = 300;

/** How a shell says that it found no such program, or could not run it. */
const NOT_RUNNABLE = [126, 127];

const NEWLINE = 0x0a;

/** The SDK's own transport stops only the process that it started, and none if we are killed. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  private child: StartedChild | undefined;
  private starting: Promise<StartedChild> | undefined;
  private isClosed = false;
  private hasSpoken = false;
  private line: Buffer[] = [];
  private lineBytes = 0;

  constructor(
    private readonly program: Program,
    private readonly startProgram: () => Promise<StartedChild>,
    private readonly link: Link,
  ) {}

  async start(): Promise<void> {
    const { command, cwd } = this.program;
    const folder = await stat(cwd).catch(() => undefined);
    if (!folder?.isDirectory()) this.link.fail('mcp.noFolder', { path: cwd });
    if (this.isClosed) throw new Error('Closed before it started');

    this.starting = this.startProgram();
    this.child = await this.starting;
    const { stdout, stderr } = this.child.process;
    stdout?.on('data', (chunk: Buffer) => this.read(chunk));
    stderr?.setEncoding('utf8').on('data', (text: string) => this.link.printed(text));

    void this.child.exited
      .then(
        (exit) => this.explain(exit),
        (error: unknown) =>
          errorCode(error) === 'ENOENT'
            ? this.link.fail('mcp.noCommand', { command })
            : this.link.fail('mcp.failed', { detail: errorText(error) }),
      )
      .finally(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // If it has gone, its exit says why.
    this.child?.process.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const child = await this.starting?.catch(() => undefined);
    if (!child) return;

    child.process.stdin?.end();
    const timer = setTimeout(() => void child.stop(), FAREWELL_MS);
    await child.exited.catch(() => {});
    clearTimeout(timer);
  }

  private explain({ code, signal }: ChildExit): void {
    this.link.printed(Buffer.concat(this.line).toString());
    if (!this.hasSpoken && NOT_RUNNABLE.includes(code ?? 0))
      this.link.fail('mcp.noCommand', { command: this.program.command });
    else this.link.fail('mcp.exited', { code: code ?? signal ?? '' });
  }

  private read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length && !this.isClosed;) {
      const found = chunk.indexOf(NEWLINE, start);
      const end = found === -1 ? chunk.length : found;
      this.line.push(chunk.subarray(start, end));
      this.lineBytes += end - start;
      start = end + 1;

      if (this.lineBytes > MAX_MESSAGE_BYTES) {
        this.line = [];
        this.link.fail('mcp.tooLarge', { limit: MAX_MESSAGE_MEGABYTES });
      } else if (found !== -1) this.takeLine();
    }
  }

  /** Servers print banners and logs among their messages, at times with no line break after them. */
  private takeLine(): void {
    const line = Buffer.concat(this.line).toString();
    this.line = [];
    this.lineBytes = 0;

    const message = line.includes('"jsonrpc"') ? messageIn(line) : undefined;
    if (!message) return this.link.printed(`${line}\n`);

    this.hasSpoken = true;
    this.onmessage?.(message);
  }
}

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line.slice(line.indexOf('{')));
  } catch {
    return undefined;
  }
}
