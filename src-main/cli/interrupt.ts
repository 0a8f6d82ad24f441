import { EXIT } from './exit-code';

/** Windows has no TERM: Ctrl+Break and service managers send BREAK, which other systems never do. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

/** `npm start` passes on a Ctrl-C that the terminal has already delivered, so one press can arrive twice. */
const ECHO_MS = 500;

/** Aborts when the user or the system asks this process to end. Asked again, the process ends at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;

  const onSignal = (): void => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  return controller.signal;
}
