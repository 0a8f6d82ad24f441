import { clip } from './bounded-text';
import { runChild, type ChildOptions } from './child-process';

export const TIMEOUT_MS = 60_000;
const MAX_COMPLAINT = 2000;

/** Hidden files are searched, ignore files hold outside a repository too, and `.git` is left alone. */
const COMMON_FLAGS = ['--no-config', '--hidden', '--no-require-git', '--color=never'];

export interface RipgrepOptions extends Pick<ChildOptions, 'cwd' | 'env' | 'signal'> {
  /** The files or folders to search. */
  path: string | string[];
  /** What ends one record of output. */
  separator: '\n' | '\0';
  /** Return `false` once you have enough. */
  onRecord(record: string): boolean;
}

export interface RipgrepResult {
  /** Whether the search ended before it had covered everything. */
  isPartial: boolean;
  /** What ripgrep said about a bad pattern or an unreadable file. */
  complaint: string;
}

export async function ripgrep(flags: string[], options: RipgrepOptions): Promise<RipgrepResult> {
  const { rgPath } = await import('@vscode/ripgrep');
  const enough = new AbortController();
  let unfinished = '';
  let complaint = '';

  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    if (stream === 'stderr') {
      complaint = clip(complaint + text, MAX_COMPLAINT);
      return;
    }
    const records = (unfinished + text).split(options.separator);
    unfinished = records.pop() ?? '';
    if (!enough.signal.aborted && !records.every((record) => options.onRecord(record))) enough.abort();
  };

  // A program cannot be started from inside the packaged app's archive.
  const program = rgPath.replace(/app\.asar(?=[/\\])/, 'app.asar.unpacked');
  const args = [...COMMON_FLAGS, ...flags, '--glob=!.git', '--', ...[options.path].flat()];
  const signal = AbortSignal.any([options.signal, enough.signal]);
  const exit = await runChild(program, args, { ...options, signal, timeoutMs: TIMEOUT_MS, onOutput });

  options.signal.throwIfAborted();
  return { isPartial: enough.signal.aborted || exit.timedOut, complaint: complaint.trim() };
}
