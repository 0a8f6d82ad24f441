import { phrase } from '../../../resources/translations';
import { isAmong } from '../unhonoured';
import { tableIn, type AgentFile } from './agent-file';

/** These say where an agent's requests go, or where it and the user keep their files. */
const NEVER_SET =
  'ANTHROPIC_* CAIRN_* OPENAI_API_KEY DEEPSEEK_API_KEY CLAUDE_CONFIG_DIR CODEX_HOME HOME USERPROFILE';

/** These tune Claude Code itself, and mean nothing to a command. */
const CLAUDES_OWN = `CLAUDE_CODE_* CLAUDE_AUTOCOMPACT_* BASH_DEFAULT_* BASH_MAX_* API_TIMEOUT_MS MCP_TIMEOUT MCP_TOOL_TIMEOUT
  MAX_THINKING_TOKENS MAX_MCP_OUTPUT_TOKENS ENABLE_TOOL_SEARCH DISABLE_AUTOUPDATER DISABLE_ERROR_REPORTING`;

/** These change what any command does, even one that passes as only reading. */
const RUNS_CODE =
  'BASH_ENV BASH_FUNC_* ENV SHELLOPTS BASHOPTS PS4 CDPATH GLOBIGNORE ZDOTDIR LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES';

/** Takes a table of environment variables, which the file has under `key`. */
export function readVariables(file: AgentFile, key: string, given: unknown): void {
  for (const [name, value] of Object.entries(tableIn(given))) {
    const reason = refusalOf(name.toUpperCase(), value);
    if (reason) file.unhonoured.push({ name: `${key}.${name}`, path: file.path, reason: phrase(reason) });
    else file.powers.env = { ...file.powers.env, [name]: String(value) };
  }
}

function refusalOf(
  name: string,
  value: unknown,
): `lost.${'badValue' | 'ownVariable' | 'codeVariable'}` | undefined {
  if (isAmong(`${NEVER_SET} ${CLAUDES_OWN}`, name)) return 'lost.ownVariable';
  if (isAmong(RUNS_CODE, name)) return 'lost.codeVariable';

  const isText = typeof value === 'string' ? !value.includes('\0') : typeof value !== 'object';
  return isText && /^[A-Z_]\w*$/.test(name) ? undefined : 'lost.badValue';
}
