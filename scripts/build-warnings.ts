import type { Rolldown } from 'vite';

/** Warnings about a library's own code that are known to be harmless. Any other is still shown. */
const HARMLESS = [
  // For JavaScript embedded in a grammar. The one grammar that we load, Bash's, has none.
  { code: 'EVAL', library: 'web-tree-sitter' },
  // A note to React's compiler, which we do not run.
  { code: 'MODULE_LEVEL_DIRECTIVE', library: 'react-compiler-runtime' },
];

/** The bundler's `onLog` option. */
export function onLog(
  level: Rolldown.LogLevel,
  log: Rolldown.RolldownLog,
  show: Rolldown.LogOrStringHandler,
): void {
  const file = log.id?.replaceAll('\\', '/') ?? '';
  const isHarmless = HARMLESS.some(
    ({ code, library }) => log.code === code && file.includes(`node_modules/${library}/`),
  );
  if (!isHarmless) show(level, log);
}
