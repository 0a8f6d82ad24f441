import { posix, win32 } from 'node:path';
import type { Environment } from '../../config/home';
import type { Shell } from '../../workspace/shell';
import { REPORTS, SNAPSHOT_FILES, type Variables } from './snapshot';

/** How to run a command line: write `text` to `path`, and start the shell with `args` and `env` added. */
export interface Script {
  path: string;
  text: string;
  args: string[];
  env: Environment;
}

export interface ScriptParts {
  line: string;
  /** Parts of the line that it reads from variables, by their names. They are not exported. */
  pieces?: Record<string, string>;
  /**
   * The script sets these itself. In the launch's environment they would also reach the programs that
   * set up a sandbox, which run outside it. Their names must be plain identifiers.
   */
  variables: Variables;
  /** Where the script and its snapshots go. */
  exchangeFolder: string;
}

/** Python would otherwise write in the system's code page. */
const WINDOWS_UTF8 = { PYTHONUTF8: '1', PYTHONIOENCODING: 'utf-8' };

/** Builtins only, so that it works whatever the command has done to PATH. */
const LIST_IN_BASH = `local IFS=$'\\n' __cairn_name
  for __cairn_name in $(compgen -e); do printf '%s=%s\\0' "$__cairn_name" "\${!__cairn_name-}"; done
  printf '${REPORTS.pipe}=%s\\0${REPORTS.jobs}=' "\${__cairn_pipe-}"; jobs -pr
  printf '\\0${REPORTS.functions}='; compgen -A function -X '_*' || :; compgen -a || :; printf '\\0'`;

/** A virtualenv lasts from one command to the next, so the way to leave it must too. Bash 3.2 ends a pattern even at a quoted slash. */
const BASH_HELPERS = `__cairn_return() { return "$1"; }
[ -z "\${VIRTUAL_ENV-}" ] || deactivate() {
  local entry="$VIRTUAL_ENV/bin:"
  PATH=\${PATH//"$entry"/}; unset VIRTUAL_ENV VIRTUAL_ENV_PROMPT; hash -r
}`;

/** A pipe's codes last only until the next command, so they are noted before each one. */
const WATCH_PIPES = `trap '{ __cairn_codes=("\${PIPESTATUS[@]-}"); ((\${#__cairn_codes[@]} < 2)) || __cairn_pipe=\${__cairn_codes[@]}; } 2>/dev/null' DEBUG`;

/** The end of `eval` is too late for that, so one more command follows the line. It keeps the exit code. */
const LAST_COMMAND = '{ __cairn_return "$?"; } 2>/dev/null';

/** An open here-document or a dangling operator would take another line for its own, and the trap changes `$_`. */
function canWatchPipes(line: string): boolean {
  const lines = line.split('\n');
  const ends = [...line.matchAll(/(?<!<)<<(?!<)-? *(?:['"]?(\w+)['"]?(?=[\s;|&)]))?/g)].map(([, end]) => end);
  const isClosed =
    new Set(ends).size === ends.length && ends.every((end) => end !== undefined && lines.includes(end));
  const dangles = /(\\|&&|\|&?)$/.test(line.replace(/(^|\s)#.*/g, '').trimEnd()) || line.endsWith('\\');
  return /(?<!\|)\|(?!\|)/.test(line) && isClosed && !dangles && !/\$\{?_\b/.test(line);
}

/** The trap sees `exit` and failures. The last call is for a command that has set a trap of its own. */
const RUN_IN_BOURNE =
  '. "$1"; set --; eval "$__cairn_watch"; eval "$__cairn_line"; { __cairn_leave; } 2>/dev/null';

/** Wraps a command line so that it starts with a session's variables, and says how it left its shell. */
export function scriptFor({ kind }: Shell, parts: ScriptParts): Script {
  return kind === 'powershell' ? powerShellScript(parts) : bourneScript(kind, parts);
}

function bourneScript(
  kind: Shell['kind'],
  { line, pieces = {}, variables, exchangeFolder }: ScriptParts,
): Script {
  const isWindows = kind === 'git-bash';
  const isBash = kind !== 'sh';
  const watchesPipes = isBash && canWatchPipes(line);
  const folder = isWindows ? exchangeFolder.replaceAll('\\', '/') : exchangeFolder;
  const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

  const settings = Object.entries(variables).map(([name, value]) =>
    value === null ? `unset ${name}` : `export ${name}=${quote(value)}`,
  );
  settings.push(...Object.entries(pieces).map(([name, piece]) => `${name}=${quote(piece)}`));

  const text = `exec 2>&1
${isWindows ? 'chcp.com 65001 >/dev/null 2>&1' : ''}
${settings.join('\n')}
${isBash ? BASH_HELPERS : ''}
__cairn_line=${quote(watchesPipes ? `${line}\n${LAST_COMMAND}` : line)}
__cairn_snapshot() {
  command pwd ${isWindows ? '-W' : '-P'} || :
  printf '\\0'
  ${kind === 'sh' ? '/usr/bin/env -0' : LIST_IN_BASH}
  printf '\\0'
}
__cairn_leave() {
  set -- "$?"
  __cairn_snapshot >|${quote(posix.join(folder, SNAPSHOT_FILES.after))} || :
  return "$1"
}
__cairn_snapshot >|${quote(posix.join(folder, SNAPSHOT_FILES.before))}
trap '{ __cairn_leave; } 2>/dev/null' EXIT
__cairn_watch=${quote(watchesPipes ? WATCH_PIPES : '')}
`;

  const path = posix.join(folder, 'start.sh');
  return {
    path,
    text,
    args: ['-c', RUN_IN_BOURNE, kind === 'sh' ? 'sh' : 'bash', path],
    env: isWindows ? { ...WINDOWS_UTF8, LANG: 'C.UTF-8' } : {},
  };
}

function powerShellScript({ line, variables, exchangeFolder }: ScriptParts): Script {
  // PowerShell takes curly quotes for quotes too.
  const quote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

  const settings = Object.entries(variables).map(
    ([name, value]) => `$env:${name} = ${value === null ? '$null' : quote(value)}`,
  );
  // Without a byte order mark, version 5.1 reads a script in the system's code page.
  const text = `\uFEFF$OutputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false
$ProgressPreference = 'SilentlyContinue'
${settings.join('\n')}
function __cairn_snapshot($path) {
  $entries = [Environment]::GetEnvironmentVariables().GetEnumerator() | ForEach-Object { "$($_.Key)=$($_.Value)" }
  $parts = @((Get-Location -PSProvider FileSystem).ProviderPath) + $entries + @('', '')
  [IO.File]::WriteAllText($path, ($parts -join [char]0))
}
__cairn_snapshot ${quote(win32.join(exchangeFolder, SNAPSHOT_FILES.before))}
$__cairn_ok = $true
try {
  . ([ScriptBlock]::Create(${quote(`${line}\n$__cairn_ok = $?`)})) | Out-Default
} catch {
  $__cairn_ok = $false
  [Console]::Error.WriteLine($_)
} finally {
  __cairn_snapshot ${quote(win32.join(exchangeFolder, SNAPSHOT_FILES.after))}
}
if ($__cairn_ok) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }
`;

  const path = win32.join(exchangeFolder, 'start.ps1');
  const args = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-File', path];
  return { path, text, args, env: WINDOWS_UTF8 };
}
