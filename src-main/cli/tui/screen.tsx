import type * as Ink from 'ink';
import { useLayoutEffect, type ReactElement } from 'react';
import { screenSize, widthOf } from '../styled-text';

/** The part of the screen that still changes. It must be lower than the terminal, and its lines styled and inert. */
export interface Frame {
  lines: string[];
  cursor?: { x: number; y: number };
}

const FRAME_MS = 25;

/** Ink reads these as it loads. With `DEV` it debugs itself, and with the others it draws nothing until it ends. */
const MISLEADING = ['CI', 'CONTINUOUS_INTEGRATION', 'DEV'];

/** Finished lines go to the terminal's own scrollback, and Ink redraws a frame below them. */
export class Screen {
  private finished: string[] = [];
  private frame: Frame = { lines: [] };
  private timer: NodeJS.Timeout | undefined;
  private restMs = FRAME_MS;
  private isClosed = false;
  private isErased = false;
  private writeAbove: (text: string) => void = () => {};
  private readonly app: Ink.Instance;

  private constructor(
    private readonly ink: typeof Ink,
    private readonly compose: () => Frame,
  ) {
    process.stdout.on('resize', this.onResize);
    this.app = ink.render(this.view(this.frame), {
      stdout: endlessStdout(),
      exitOnCtrlC: false,
      // Frames are paced here.
      maxFps: 1000,
    });
  }

  static async open(compose: () => Frame): Promise<Screen> {
    const hidden = Object.entries(process.env).filter(([name]) => MISLEADING.includes(name));
    for (const [name] of hidden) delete process.env[name];

    const ink = await import('ink').finally(() => Object.assign(process.env, Object.fromEntries(hidden)));
    return new Screen(ink, compose);
  }

  print(lines: string[]): void {
    for (const line of lines) this.finished.push(line);
    this.refresh();
  }

  refresh(): void {
    if (!this.isClosed) this.timer ??= setTimeout(() => this.draw(), this.restMs);
  }

  /** Leaves only the finished lines. */
  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    process.stdout.off('resize', this.onResize);
    this.app.rerender(this.view({ lines: [] }));
    this.app.unmount();
    // Even an empty frame takes a line.
    process.stdout.write(`\u001B[A${textOf(this.finished)}`);
  }

  private draw(): void {
    const startedAt = performance.now();
    this.frame = this.compose();
    this.timer = undefined;

    this.app.rerender(this.view(this.frame));
    // Ink skips a frame that has not changed, but always draws it again after writing above it.
    if (this.finished.length > 0 || this.isErased) this.writeAbove(textOf(this.finished.splice(0)));
    this.isErased = false;

    // However long a frame takes, the keys and the stream get most of the time.
    this.restMs = Math.max(FRAME_MS, 2 * (performance.now() - startedAt));
  }

  /** A narrower terminal folds the frame's long lines, and Ink erases only as many rows as it drew. This runs first. */
  private readonly onResize = (): void => {
    const { lines, cursor: { y } = { y: lines.length } } = this.frame;
    const { columns } = screenSize();
    const above = lines.slice(0, y).reduce((sum, line) => sum + (Math.ceil(widthOf(line) / columns) || 1), 0);

    const up = (rows: number): string => (rows > 0 ? `\u001B[${rows}A` : '');
    process.stdout.write(`${up(above)}\r\u001B[J${'\n'.repeat(lines.length)}${up(lines.length - y)}`);
    this.isErased = true;
    this.refresh();
  };

  private view(frame: Frame): ReactElement {
    return <Live ink={this.ink} frame={frame} onWriter={(write) => (this.writeAbove = write)} />;
  }
}

function textOf(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

interface LiveProps {
  ink: typeof Ink;
  frame: Frame;
  /** Is given the function that writes above the frame. */
  onWriter: (write: (text: string) => void) => void;
}

function Live({ ink, frame, onWriter }: LiveProps): ReactElement {
  const { Box, Text, useCursor, useStdout } = ink;
  const { write } = useStdout();
  useLayoutEffect(() => {
    onWriter(write);
  }, [onWriter, write]);

  // The real cursor, because an input method shows its candidates there.
  useCursor().setCursorPosition(frame.cursor);

  return (
    <Box flexDirection="column">
      {frame.lines.map((line, row) => (
        <Text key={row} wrap="truncate-end">
          {line || ' '}
        </Text>
      ))}
    </Box>
  );
}

/** Ink wipes the scrollback when its last frame is as high as the terminal, which shrinking a window brings about. */
function endlessStdout(): NodeJS.WriteStream {
  return new Proxy(process.stdout, {
    get(stdout, name: keyof NodeJS.WriteStream): unknown {
      if (name === 'rows') return Infinity;
      if (name === 'columns') return screenSize().columns;

      const value = stdout[name];
      return typeof value === 'function' ? value.bind(stdout) : value;
    },
  });
}
