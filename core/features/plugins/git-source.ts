import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../config/home';
import { UserError } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { walkFiles } from '../../files/walk-files';
import { clip } from '../../workspace/bounded-text';
import { runChild } from '../../workspace/child-process';
import { findProgram } from '../../workspace/find-program';
import { WITHOUT_HELPERS } from '../../workspace/git';

const TIMEOUT_SECONDS = 300;
const MAX_ERROR = 600;

/** A marketplace holds many plugins, so these are above the limits of one. */
const MAX_MEGABYTES = 500;
const MAX_FILES = 50_000;

const UNATTENDED = {
  // Set when Cairn was started from a hook, and they would turn git to another repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

/** `https://host/path` and the like, or `user@host:path`. */
export function isGitUrl(text: string): boolean {
  return /^((https?|ssh|git):\/\/(?!-)|file:\/\/|\w[\w.-]*@\w[\w.-]*:(?!:))\S/i.test(text);
}

/** Reads `owner/name` as a repository on GitHub. */
export function expandedUrl(text: string): string {
  return /^\w[\w.-]*\/[\w.-]+$/.test(text) ? `https://github.com/${text}` : text;
}

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, '$1');
}

/** Puts the files of one commit into a new folder. No hook, filter or submodule runs, and nothing asks. */
export async function fetchCommit(
  url: string,
  ref: string,
  folder: string,
  { env, signal }: { env: Environment; signal?: AbortSignal },
): Promise<void> {
  if (!/^(?![-+])[^\s:*]+$/.test(ref)) throw new UserError('plugin.badRef', { ref }, 'settings');
  if (!(await findProgram('git', env)))
    throw new UserError('plugin.noGit', { source: withoutCredentials(url) });
  signal?.throwIfAborted();

  const stop = new AbortController();
  const follow = (): void => stop.abort(signal?.reason);
  const limit = (bytes: number, files: number): void => {
    if (bytes > MAX_MEGABYTES * MEGABYTE || files > MAX_FILES)
      stop.abort(
        new UserError('plugin.tooLarge', { files: MAX_FILES, megabytes: MAX_MEGABYTES }, 'settings'),
      );
  };

  const git = async (args: string[], onPrinted?: (text: string) => void): Promise<void> => {
    let complaint = '';
    const { code, timedOut } = await runChild('git', [...WITHOUT_HELPERS, ...args], {
      cwd: folder,
      env: { ...env, ...UNATTENDED },
      signal: stop.signal,
      timeoutMs: TIMEOUT_SECONDS * 1000,
      onOutput(text, stream) {
        if (stream === 'stdout') onPrinted?.(text);
        else complaint = clip(complaint + text, 10 * MAX_ERROR);
      },
    });
    stop.signal.throwIfAborted();
    if (code === 0) return;

    const detail = timedOut
      ? `no answer in ${TIMEOUT_SECONDS} s`
      : clip(withoutCredentials(complaint).trim(), MAX_ERROR);
    throw new UserError('plugin.gitFailed', { source: withoutCredentials(url), detail });
  };

  await mkdir(folder);
  signal?.addEventListener('abort', follow, { once: true });
  // Git cannot be told how much to download. A file that moves while it is counted is counted the next time.
  const watch = setInterval(
    () =>
      void bytesIn(folder).then(
        (bytes) => limit(bytes, 0),
        () => {},
      ),
    1000,
  );

  try {
    await git(['init', '--quiet', '--template=']);
    await mkdir(join(folder, '.git', 'info'), { recursive: true });
    await writeFile(join(folder, '.git', 'info', 'attributes'), '* -filter\n');
    await git(['fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', url, ref]);

    // A small download can unpack into a great deal.
    await git(['ls-tree', '-r', '--long', 'FETCH_HEAD'], treeCounter(limit));
    await git(['checkout', '--quiet', '--no-recurse-submodules', '--detach', 'FETCH_HEAD']);
  } finally {
    clearInterval(watch);
    signal?.removeEventListener('abort', follow);
  }
}

async function bytesIn(folder: string): Promise<number> {
  let bytes = 0;
  for await (const { info } of walkFiles(folder, () => true)) bytes += info.size;
  return bytes;
}

function treeCounter(onCount: (bytes: number, files: number) => void): (text: string) => void {
  let [unfinished, bytes, files] = ['', 0, 0];

  return (text) => {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) bytes += Number(/ (\d+)\t/.exec(line)?.[1] ?? 0);
    files += lines.length;
    onCount(bytes, files);
  };
}
