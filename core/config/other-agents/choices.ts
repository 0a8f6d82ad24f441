import type { Declaration, Extensions } from '../declarations';
import type { AgentFile } from './agent-file';

type Files = Pick<Extensions, 'agentFiles'>;

/** The highest of one agent's files that makes a choice. */
export function deciding(
  { agentFiles }: Files,
  agent: AgentFile['agent'],
  pick: (file: AgentFile) => unknown,
): AgentFile | undefined {
  return agentFiles.findLast((file) => file.agent === agent && pick(file) !== undefined);
}

/** The variables that other agents' settings give to commands. They never reach Cairn's own requests. */
export function givenVariables({ agentFiles }: Files): Record<string, string> {
  return Object.fromEntries(agentFiles.flatMap(({ powers }) => Object.entries(powers.env ?? {})));
}

/** The keys in those settings. A folder that is not trusted could otherwise choose what is hidden from the user. */
export function writtenSecrets({ agentFiles, isTrusted }: Extensions): string[] {
  return agentFiles.flatMap(({ owner, secrets = [] }) => (owner !== 'project' || isTrusted ? secrets : []));
}

/** These make a program load other code, or find other programs. */
const LOADS_CODE =
  /^(\w*PATH|\w*(_OPTS|_OPTIONS|_CONFIG\w*)|(LD|DYLD|GIT|XDG|NPM_CONFIG|PIP|UV|BUN|DENO)_\w*|(PYTHON|PERL|RUBY)\w*|SHELL|PAGER|EDITOR)$/i;

/** Of those, what hooks and servers get. They may run outside the sandbox, where nothing must lead them to the agent's code. */
export function programVariables(files: Files): Record<string, string> {
  return Object.fromEntries(Object.entries(givenVariables(files)).filter(([name]) => !LOADS_CODE.test(name)));
}

/** The agent whose switches hold for a declaration. Those of neither hold for a plugin that was installed in Cairn. */
export function agentOf(
  { dialect, plugin }: Declaration,
  { plugins }: Extensions,
): AgentFile['agent'] | undefined {
  if (plugin)
    return plugins.find(({ root }) => root === plugin.root)?.source === 'claude' ? 'claude' : undefined;
  return dialect === 'cairn' ? undefined : dialect;
}
