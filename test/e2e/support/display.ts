import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';

/** The main window has the same title as its dialogs, and is never less tall than this. */
const MAIN_WINDOW_HEIGHT = 520;

export type Display = Awaited<ReturnType<typeof startDisplay>>;

/** A private X display, on which a test can find and answer native dialogs as a person would. */
export async function startDisplay() {
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '1440x900x24', '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const [number] = await once(server.stdout, 'data');
  const name = `:${String(number).trim()}`;

  const xdotool = (...args: (string | number)[]) =>
    execFileSync('xdotool', args.map(String), {
      env: { ...process.env, DISPLAY: name },
      encoding: 'utf8',
      stdio: 'pipe',
    });

  const geometryOf = (id: string) => {
    const lines = xdotool('getwindowgeometry', '--shell', id).trim().split('\n');
    const { X, Y, WIDTH, HEIGHT } = Object.fromEntries(lines.map((line) => line.split('=')));
    return { id, x: Number(X), y: Number(Y), width: Number(WIDTH), height: Number(HEIGHT) };
  };

  const findDialog = (title = '^Cairn$') => {
    try {
      const windows = xdotool('search', '--onlyvisible', '--name', title).trim().split('\n').map(geometryOf);
      return windows.find(
        ({ height }) => height > 50 && (title !== '^Cairn$' || height < MAIN_WINDOW_HEIGHT),
      );
    } catch {
      // No window matches, or one closed while we looked.
      return undefined;
    }
  };

  const waitForDialog = async (title?: string) => {
    let dialog;
    await expect.poll(() => (dialog = findDialog(title)), { message: 'a native dialog opens' }).toBeDefined();
    return dialog;
  };

  /** A dialog takes input only once it has been drawn, so the gesture is repeated until it has closed. */
  const answer = async (gesture: (dialog: ReturnType<typeof geometryOf>) => void) => {
    const { id } = await waitForDialog();
    await expect(async () => {
      const dialog = findDialog();
      if (dialog?.id === id) gesture(dialog);
      await expect.poll(() => findDialog()?.id, { timeout: 2000 }).not.toBe(id);
    }).toPass({ timeout: 15_000 });
  };

  return {
    name,
    xdotool,
    findDialog,
    waitForDialog,
    pressInDialog: (key: string) => answer(({ id }) => xdotool('windowfocus', '--sync', id, 'key', key)),
    /** The buttons share the dialog's bottom edge equally. */
    clickDialogButton: (index: number, count: number, clicks = 1) =>
      answer(({ x, y, width, height }) => {
        xdotool('mousemove', Math.round(x + ((index + 0.5) * width) / count), y + height - 15);
        xdotool('click', '--repeat', clicks, '--delay', clicks > 1 ? 400 : 0, 1);
      }),
    stop: () => server.kill(),
  };
}
