import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { until, type setUpCli } from './cli';

export const KEY = {
  up: '\u001B[A',
  escape: '\u001B',
  ctrlC: '\u0003',
  ctrlD: '\u0004',
};

/** The built `cairn` in a pseudo-terminal, with a terminal emulator to show what a user would see. */
export function openTerminal(
  cli: Awaited<ReturnType<typeof setUpCli>>,
  args: string[] = [],
  { cols = 80, rows = 24, env = {} }: { cols?: number; rows?: number; env?: Record<string, string> } = {},
) {
  const device = join(cli.root, 'tty');
  const started = cli.start(args, {
    inTerminal: true,
    shell: `stty cols ${cols} rows ${rows}; tty > '${device}'; echo $$ > '${device}.pid'; exec "$@"`,
    env: { TERM: 'xterm-256color', NO_COLOR: '', CI: 'true', ...env },
  });

  const terminal = new xterm.Terminal({ cols, rows, scrollback: 10_000, allowProposedApi: true });
  started.child.stdout.on('data', (text: string) => terminal.write(text));
  const pid = () => Number(readFileSync(`${device}.pid`, 'utf8'));

  // With only `script` ended, Cairn would still be closing its files while the scratch folder is removed.
  onTestFinished(async () => {
    const { exitCode, signalCode } = started.child;
    if (exitCode === null && signalCode === null) process.kill(pid(), 'SIGKILL');
    await started.ended;
    terminal.dispose();
  });

  /** The scrollback and the screen. */
  const text = () => {
    const { active } = terminal.buffer;
    const lines = Array.from({ length: active.length }, (_, row) =>
      active.getLine(row).translateToString(true),
    );
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
  };
  const sees = (wanted: string | RegExp) => until(() => expect(text()).toMatch(wanted));
  const press = (keys: string) => void started.child.stdin.write(keys);

  return {
    terminal,
    text,
    sees,
    press,
    bytes: () => started.seen.stdout,
    pid,
    /** As when its window is closed. */
    hangUp: () => started.child.kill('SIGKILL'),
    ready: () => sees('Ctrl+D'),

    /** Waits for a question to have the keyboard, and answers it. */
    answer: async (question: string, keys: string) => {
      await until(() =>
        expect(
          text()
            .split(/\n›\n.*$/)
            .slice(0, -1)
            .join('')
            .split('\n\n')
            .at(-1),
        ).toContain(question),
      );
      press(`${keys}\r`);
    },

    resize(columns: number, lines: number) {
      terminal.resize(columns, lines);
      const path = readFileSync(device, 'utf8').trim();
      execFileSync('sh', ['-c', 'stty cols "$1" rows "$2" < "$3"', 'sh', `${columns}`, `${lines}`, path]);
    },

    async ended() {
      const { code } = await started.ended;
      await new Promise<void>((done) => terminal.write('', done));
      return code;
    },
  };
}
