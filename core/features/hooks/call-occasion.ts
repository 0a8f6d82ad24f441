import { isDeepStrictEqual } from 'node:util';
import type { RanCall } from '../../agent/call-hooks';
import type { Turn } from '../../agent/turn';
import { finishedEffects } from '../../agent/gate/finished-effects';
import { isObject } from '../../model/json';
import { folderPolicy, type PolicySources } from '../../permissions/folder-policy';
import { ruleCovers } from '../../permissions/rules';
import { aliasesOf } from '../../permissions/tool-names';
import { touchesOf } from '../../permissions/touches';
import type { CallOutcome } from '../../session/events';
import { validate } from '../../tools/arguments';
import { resolvePath, type ToolResult } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import type { RunnableHook } from './hook-definitions';
import type { Occasion } from './hook-runner';

type Fields = Record<string, unknown>;

/** The arguments that Claude Code or Codex names otherwise, by its name for the tool. */
const RENAMED: Record<string, Record<string, string> | undefined> = {
  NotebookEdit: { file_path: 'notebook_path', source: 'new_source', action: 'edit_mode' },
  Grep: { ignore_case: '-i', context: '-C' },
  Skill: { name: 'skill' },
  apply_patch: { input: 'command' },
};

const PATH_ARGUMENTS = ['file_path', 'path'];

const MAX_RESPONSE = 1_000_000;

interface CallOccasion extends Occasion {
  /** The arguments, if a hook has changed them. */
  changed?: object;
}

/** A call as each hook expects to see it. One from another agent's file gets Claude Code's names and absolute paths. */
export function callOccasion(
  turn: Turn,
  { tool, args: written, ids }: RanCall,
  sources: PolicySources,
  result?: ToolResult & { outcome: CallOutcome },
): CallOccasion {
  const { workspace, session } = turn;
  const aliases = tool.parts ? [tool.name, 'Edit', 'Write'] : aliasesOf(tool.name);
  const aliasFor = ({ dialect }: RunnableHook): string | undefined =>
    dialect === 'cairn' ? undefined : aliases[0];

  const inputFor = (hook: RunnableHook): Fields => {
    const args = occasion.changed ?? written;
    const alias = aliasFor(hook);
    const own = isObject(args) ? args : {};
    return alias ? renamed(withAbsolutePaths(own, workspace), RENAMED[alias]) : own;
  };

  const occasion: CallOccasion = {
    names: [tool.name, ...aliases],

    fields: (hook) => ({
      tool_name: aliasFor(hook) ?? tool.name,
      tool_input: inputFor(hook),
      tool_use_id: ids.call,
      ...(result && resultFields(result, inputFor(hook))),
    }),

    async fits(rule) {
      const policy = await folderPolicy(sources, turn, workspace, 'normal', session.root.state.folders);
      const touches = await touchesOf(finishedEffects(turn, tool, occasion.changed ?? written), policy);
      return touches.some((touch) => ruleCovers(rule, 'restrict', { ...policy, tool: tool.name, touch }));
    },

    rewrite(hook, input) {
      if (result || isDeepStrictEqual(input, inputFor(hook))) return false;

      const names = Object.entries(RENAMED[aliasFor(hook) ?? ''] ?? {});
      const args = renamed(input, Object.fromEntries(names.map(([ours, theirs]) => [theirs, ours])));
      validate(tool, args);
      occasion.changed = args;
      return true;
    },
  };
  return occasion;
}

function renamed(args: Fields, names: Record<string, string> = {}): Fields {
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [Object.hasOwn(names, name) ? names[name] : name, value]),
  );
}

function withAbsolutePaths(args: Fields, workspace: string): Fields {
  const paths = PATH_ARGUMENTS.flatMap((name) => {
    const path = args[name];
    return typeof path === 'string' ? [[name, resolvePath(workspace, path)]] : [];
  });
  return { ...args, ...Object.fromEntries(paths) };
}

/** Hooks for Claude Code read `stdout` of a command and `filePath` of an edit. Our commands have one stream. */
function resultFields(
  { output: whole, outcome, exitCode }: ToolResult & { outcome: CallOutcome },
  input: Fields,
): Fields {
  const output = clip(whole, MAX_RESPONSE);
  const success = outcome === 'ok';
  const ofCommand = exitCode === undefined ? {} : { stdout: output, stderr: '', exit_code: exitCode };

  return {
    tool_response: { success, output, filePath: input.file_path, ...ofCommand },
    ...(!success && { error: output, is_interrupt: outcome === 'stopped' }),
  };
}
