import { Readable } from 'node:stream';
import { vi } from 'vitest';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs a command line in the test's own process, from the source. Starting Node costs several times what a short run
 * does, and hundreds of tests are about the run. One at a time: it borrows the process's folder, variables and streams.
 */
export async function runInProcess(args: string[], cwd: string, env: Record<string, string>) {
  const before = {
    cwd: process.cwd(),
    env: { ...process.env },
    listeners: SIGNALS.flatMap((name) => process.listeners(name)),
  };
  const seen = { stdout: '', stderr: '' };
  const setVariables = (variables: object) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, variables);
  };

  setVariables(env);
  const { runCommandLine } = await import('../../src-main/cli/main');
  const spies = [
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([]) as any),
    ...(['stdout', 'stderr'] as const).map((name) =>
      vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((seen[name] += String(text)))),
    ),
  ];

  try {
    process.chdir(cwd);
    const code = await runCommandLine(args);
    return { code, ...seen };
  } finally {
    for (const spy of spies) spy.mockRestore();
    for (const name of SIGNALS)
      for (const listener of process.listeners(name))
        if (!before.listeners.includes(listener)) process.off(name, listener);
    process.chdir(before.cwd);
    setVariables(before.env);
  }
}
