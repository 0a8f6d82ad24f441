import { phrase, type StringKey } from '../../../resources/translations';
import type { JsonObject } from '../../model/json';
import type { Card } from '../../session/events';
import { clip } from '../../workspace/bounded-text';
import { diffTexts, type FileDiff } from '../../workspace/file-diff';
import { textAt } from './items';

const MAX_SUBJECT = 2000;

/** The other agents' tools, each drawn like the nearest of ours. */
const TOOLS: [names: string[], label: StringKey, view: Card['view']][] = [
  [['Bash', 'PowerShell', 'shell', 'shell_command', 'exec_command'], 'tool.bash', 'terminal'],
  [['Read', 'read_file', 'view_image'], 'tool.read_file', 'file'],
  [['Write'], 'tool.write_file', 'diff'],
  [['Edit', 'MultiEdit', 'apply_patch'], 'tool.edit_file', 'diff'],
  [['NotebookEdit'], 'tool.notebook_edit', 'diff'],
  [['Glob'], 'tool.glob', 'list'],
  [['Grep', 'grep_files'], 'tool.grep', 'list'],
  [['LS', 'list_dir'], 'tool.list_directory', 'list'],
  [['WebFetch'], 'tool.web_fetch', 'text'],
  [['WebSearch', 'web_search'], 'tool.web_search', 'text'],
  [['Task', 'Agent', 'spawn_agent'], 'tool.agent', 'text'],
  [['TodoWrite', 'update_plan'], 'tool.todo_set', 'text'],
  [['Skill'], 'tool.use_skill', 'text'],
  [['AskUserQuestion', 'request_user_input'], 'tool.ask_user', 'text'],
];

/** The first of these that a call has says what it is about. */
const SUBJECTS = [
  'command',
  'cmd',
  'file_path',
  'notebook_path',
  'pattern',
  'path',
  'dir_path',
  'url',
  'query',
  'skill',
  'description',
];

const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/;

export function cardOf(name: string, input: JsonObject): Card {
  const [, label, view = 'text'] = TOOLS.find(([names]) => names.includes(name)) ?? [];
  const patched = new Set(patchOf(name, input).flatMap((line) => PATCHED_FILE.exec(line)?.[1] ?? []));
  const subject = [...patched].join(', ') || SUBJECTS.map((key) => wordsOf(input[key])).find(Boolean);

  return {
    tool: name,
    label: label
      ? phrase(label)
      : phrase('tool.named', { name: clip(name.replace(/^mcp__(.+?)__/, '$1: '), 64) }),
    subject: clip(subject ?? '', MAX_SUBJECT),
    view,
    purpose: (view === 'terminal' && clip(textAt(input.description), 200)) || undefined,
  };
}

/** Codex gives a command as its words, most often those of `bash -lc LINE`. */
function wordsOf(value: unknown): string {
  if (!Array.isArray(value)) return textAt(value);
  return value.length === 3 && /^-l?c$/.test(textAt(value[1]))
    ? textAt(value[2])
    : value.map(textAt).join(' ');
}

function patchOf(name: string, input: JsonObject): string[] {
  return name === 'apply_patch' ? textAt(input.input).split(/\r?\n/) : [];
}

/** Numbers a file's lines as our own `read_file` does, which is what its card reads. */
export function outputOf(name: string, output: string): string {
  return name === 'Read' ? output.replace(/^ {0,8}(\d+)[→\t]/gm, '$1|') : output;
}

/** The change that a call's arguments describe. They do not say where in the file it is, so lines count from 1. */
export async function diffOf(name: string, input: JsonObject): Promise<FileDiff | undefined> {
  if (name === 'Write') return diffTexts('', textAt(input.content));
  if (name === 'Edit') return diffTexts(textAt(input.old_string), textAt(input.new_string));

  const hunks: FileDiff['hunks'] = [];
  for (const line of patchOf(name, input)) {
    const path = PATCHED_FILE.exec(line)?.[1] ?? (line.startsWith('@@') ? hunks.at(-1)?.path : undefined);
    if (path) hunks.push({ oldStart: 1, newStart: 1, lines: [], path });
    else hunks.at(-1)?.lines.push(line);
  }
  return hunks.length > 0 ? diffOfHunks(hunks) : undefined;
}

export function diffOfHunks(given: FileDiff['hunks']): FileDiff {
  const hunks = given
    .map((hunk) => ({ ...hunk, lines: hunk.lines.filter((line) => /^[-+ ]/.test(line)) }))
    .filter(({ lines }) => lines.length > 0);
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;

  return { added: count('+'), removed: count('-'), hunks, omitted: 0 };
}
