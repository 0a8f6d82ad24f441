import { isFileTouch, type Touch } from './effects';

interface Alias {
  /** Claude Code's name, or Codex's. */
  name: string;
  tools: string[];
  /** Tools that are no use without these, and that come and go with them. */
  companions?: string[];
}

/** Other agents' names for our tools, as rules, subagent files and hooks use them. A tool's first is its usual one. */
const ALIASES: Alias[] = [
  { name: 'Read', tools: ['read_file'] },
  { name: 'Write', tools: ['write_file'] },
  { name: 'Edit', tools: ['edit_file'] },
  { name: 'MultiEdit', tools: ['edit_file'] },
  { name: 'apply_patch', tools: ['edit_file', 'write_file'] },
  { name: 'NotebookEdit', tools: ['notebook_edit'] },
  { name: 'Glob', tools: ['glob', 'search_files'] },
  { name: 'Grep', tools: ['grep', 'search_files'] },
  { name: 'LS', tools: ['list_directory'] },
  { name: 'Bash', tools: ['bash', 'run_program'], companions: ['task_list', 'task_output', 'task_stop'] },
  { name: 'TodoWrite', tools: ['todo_set'], companions: ['todo_add', 'todo_list'] },
  { name: 'WebFetch', tools: ['web_fetch'] },
  { name: 'WebSearch', tools: ['web_search'] },
  { name: 'Skill', tools: ['use_skill'] },
  { name: 'Agent', tools: ['agent'] },
  { name: 'Task', tools: ['agent'] },
  { name: 'AskUserQuestion', tools: ['ask_user'] },
  { name: 'ExitPlanMode', tools: ['submit_plan'] },
];

const BY_NAME = new Map(ALIASES.map((alias) => [alias.name.toLowerCase(), alias]));

const MCP_SERVER = /^mcp__(?!.*__)/;

/** More names that models have learnt, which mean something only in a call. */
const CALLED_AS: Record<string, RegExp> = {
  bash: /^(shell|shell_command|exec_command|execute_command|run_command|run_shell_command|run_terminal_cmd)$/i,
  read_file: /^view_file$/i,
  write_file: /^(create_file|write_to_file)$/i,
  edit_file: /^(str_replace|replace|search_replace)$/i,
  list_directory: /^(list_dir|list_files)$/i,
  grep: /^(grep_search|search_file_content)$/i,
  task_output: /^BashOutput$/i,
  task_stop: /^Kill(Shell|Bash)$/i,
};

/** The tool that a model means by another agent's name for it. */
export function toolNamed(name: string): string | undefined {
  const alias = /^apply_patch$/i.test(name) ? undefined : BY_NAME.get(name.toLowerCase());
  return alias?.tools[0] ?? Object.keys(CALLED_AS).find((tool) => CALLED_AS[tool]?.test(name));
}

/** A patch does the work of these tools, so a rule that restricts one holds for that part of a patch. */
const PATCH_WORK = { stays: ['edit_file', 'write_file'], leaves: ['trash_files', 'move_files'] };

/** The names under which a rule covers what a tool does to one file. One that permits must name the very tool. */
export function ruleNamesOf(tool: string, purpose: 'permit' | 'restrict', touch: Touch): string[] {
  if (tool === 'calculate' && isFileTouch(touch)) return [tool, `${touch.kind}_file`];
  if (tool !== 'apply_patch' || !isFileTouch(touch)) return [tool];
  if (purpose === 'restrict') return [tool, ...PATCH_WORK[touch.isRemoved ? 'leaves' : 'stays']];

  const doneBy = touch.kind === 'read' ? 'edit_file' : touch.doneBy;
  return doneBy ? [tool, doneBy] : [tool];
}

export function aliasesOf(tool: string): string[] {
  return ALIASES.filter(({ tools }) => tools.includes(tool)).map(({ name }) => name);
}

/** Whether a name, an alias or an MCP server, in any letter case, stands for a tool. */
export function standsFor(written: string, tool: string): boolean {
  const [name, wanted] = [written.toLowerCase(), tool.toLowerCase()];
  const { tools = [], companions = [] } = BY_NAME.get(name) ?? {};

  if (name === wanted || tools.includes(wanted) || companions.includes(wanted)) return true;
  return MCP_SERVER.test(name) && wanted.startsWith(`${name}__`);
}
