/* oxlint-disable no-control-regex -- control characters are what this file keeps from a shell */
import { join } from 'node:path';
import type { Environment } from '../../config/home';

/**
 * A shell reports `start` before a command, `end` where its output stops and `prompt;CODE` when it is back, each in an
 * escape sequence with a secret, so that no file that is printed can pass for the shell.
 */
export const MARK = '7717';
export const SECRET_VARIABLE = 'CAIRN_TERMINAL_MARK';

/** How to start one kind of shell so that it reports, after the user's own start-up files. */
export interface Dialect {
  /** `files` go into `folder`. */
  start(folder: string, env: Environment, isLogin: boolean): Start;
  /** One command that has the effect of a text with several lines, tabs or a `!`. */
  quote(command: string): string;
}

interface Start {
  args: string[];
  env?: Environment;
  files?: Record<string, string>;
}

const SAY = String.raw`printf '\033]${MARK};%s;%s\007' "$__cairn_mark"`;

/** A login shell would not read this file, so it reads a login's files itself. */
const BASH_LOGIN = `[ -r /etc/profile ] && . /etc/profile
if [ -r ~/.bash_profile ]; then . ~/.bash_profile
elif [ -r ~/.bash_login ]; then . ~/.bash_login
elif [ -r ~/.profile ]; then . ~/.profile
fi`;

const bashrc = (isLogin: boolean): string => `__cairn_mark=$${SECRET_VARIABLE}
unset ${SECRET_VARIABLE}
${isLogin ? BASH_LOGIN : '[ -r ~/.bashrc ] && . ~/.bashrc'}
__cairn_prompt() { local code=$?; ${SAY} "prompt;$code"; return $code; }
PROMPT_COMMAND="__cairn_prompt
\${PROMPT_COMMAND-}"
PS0="\${PS0-}$(${SAY} start)"
export -n PROMPT_COMMAND PS0
`;

/** zsh draws its mark for a missing newline over the last line, and before any hook runs. */
const ZSHENV = `__cairn_mark=$${SECRET_VARIABLE}
if [[ -n $CAIRN_ZDOTDIR ]]; then ZDOTDIR=$CAIRN_ZDOTDIR; else unset ZDOTDIR; fi
unset ${SECRET_VARIABLE} CAIRN_ZDOTDIR
[[ -r \${ZDOTDIR:-~}/.zshenv ]] && source \${ZDOTDIR:-~}/.zshenv
__cairn_prompt() { ${SAY} "prompt;$?" }
__cairn_start() {
  [[ \${PROMPT_EOL_MARK-} == *$__cairn_mark* ]] ||
    PROMPT_EOL_MARK="%{$(${SAY} end)%}\${PROMPT_EOL_MARK-%B%S%#%s%b}"
  ${SAY} start
}
precmd_functions+=(__cairn_prompt)
preexec_functions+=(__cairn_start)
`;

const FISH = `set -g __cairn_mark $${SECRET_VARIABLE}; set -e ${SECRET_VARIABLE}
function __cairn_prompt -e fish_prompt -e fish_cancel; ${SAY} "prompt;$status"; end
function __cairn_error -e fish_posterror; ${SAY} "prompt;127"; end
function __cairn_start -e fish_preexec; ${SAY} start; end
function __cairn_end -e fish_postexec; ${SAY} end; end`;

const POWERSHELL = `$global:CairnMark = $env:${SECRET_VARIABLE}; $env:${SECRET_VARIABLE} = $null
$global:CairnPrompt = $function:prompt
function global:prompt {
  $code = if ($?) { 0 } elseif ($global:LASTEXITCODE) { $global:LASTEXITCODE } else { 1 }
  [Console]::Write("$([char]27)]${MARK};$global:CairnMark;prompt;$code$([char]7)")
  & $global:CairnPrompt
}`;

function evaluated(command: string): string {
  const spelt = command.replace(/[\\'!\n\t]/g, (each) => {
    const code = `\\x${each.charCodeAt(0).toString(16)}`;
    return { '\n': '\\n', '\t': '\\t', '\\': '\\\\' }[each] ?? code;
  });
  return `eval $'${spelt}'`;
}

const powershell: Dialect = {
  start: () => ({
    args: ['-NoLogo', '-NoExit', '-EncodedCommand', Buffer.from(POWERSHELL, 'utf16le').toString('base64')],
  }),
  quote: (command) =>
    `Invoke-Expression "${command
      .replace(/[`"$“”„]/g, '`$&')
      .replace(/\n/g, '`n')
      .replace(/\t/g, '`t')}"`,
};

/** By the name of the shell's program. */
export const DIALECTS: Record<string, Dialect | undefined> = {
  bash: {
    start: (folder, _, isLogin) => ({
      args: ['--rcfile', join(folder, 'bashrc'), '-i'],
      files: { bashrc: bashrc(isLogin) },
    }),
    quote: evaluated,
  },
  zsh: {
    start: (folder, env, isLogin) => ({
      args: isLogin ? ['-l'] : [],
      env: { ZDOTDIR: folder, CAIRN_ZDOTDIR: env.ZDOTDIR },
      files: { '.zshenv': ZSHENV },
    }),
    quote: evaluated,
  },
  fish: {
    start: (_folder, _env, isLogin) => ({ args: [...(isLogin ? ['-l'] : []), '--init-command', FISH] }),
    quote: (command) =>
      `eval '${command.replace(/[\\']/g, '\\$&').replace(/\n/g, "'\\n'").replace(/\t/g, "'\\t'")}'`,
  },
  pwsh: powershell,
  powershell,
};

/** One line that a line editor takes as it is. A tab would complete, a newline would send, and a `!` would recall. */
export function lineFor(dialect: Dialect, command: string): string {
  const text = command.replace(/\r\n?/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '');
  return /[\n\t!]|^\^/.test(text) ? dialect.quote(text) : text;
}
