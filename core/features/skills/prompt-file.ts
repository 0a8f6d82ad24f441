import { phrase } from '../../../resources/translations';
import type { Phrase } from '../../../resources/translations';
import type { Origin } from '../../config/declarations';
import { askRulesFor, lostHooks } from '../../config/other-agents/front-hooks';
import { RULE_SYNTAX } from '../../config/schema';
import { unfilledPlaceholders, unhonouredKeys, type Unhonoured } from '../../config/unhonoured';
import { brokenAt } from '../../files/data-file';
import { listField, readFrontMatter, textField } from '../../files/front-matter';
import { clip, oneLine } from '../../workspace/bounded-text';

/** The limits of the Agent Skills format. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
const MAX_HINT = 80;

/** Taken for the body, it would lose its limits, such as `disable-model-invocation`. */
const OPEN_HEAD = /^---[ \t]*\n+[a-z-]+[ \t]*:/;

/** What is read, and what only describes the file. No command is ever offered to the model. */
const PASSED = `name description when_to_use argument-hint arguments allowed-tools disallowed-tools hooks context agent
  disable-model-invocation user-invocable hide-from-slash-command-tool background
  license compatibility metadata version author maintainer homepage tags category tools`;

/** A skill or a Markdown command. They have one format, and differ in who finds them. */
export interface PromptFile {
  name: string;
  description: string;
  body: string;
  origin: Origin;
  /** The real path of the folder that holds a skill and its other files. A built-in one has none. */
  folder?: string;
  argumentHint?: string;
  /** The number of the first argument: `$0` for Claude Code, and `$1` for most others. */
  firstArgument: 0 | 1;
  /** Allow rules for the turn in which the user calls it. */
  allowedTools: string[];
  /** Rules for the turn in which it is used: `disallowed-tools`, and questions in place of its hooks. */
  limits: { ask: string[]; deny: string[] };
  /** `arguments`: names for its arguments, in order. */
  argumentNames: string[];
  unhonoured: Unhonoured[];
  /** The file in which another agent's settings turn it off. */
  offIn?: string;
  /** `context: fork`: the type of subagent that is to carry it out. */
  agent?: string;
  /** `disable-model-invocation`: the model is not offered it. */
  isManual: boolean;
  /** `user-invocable: false`: it is no slash command. */
  isHidden: boolean;
}

export interface Found {
  /** By name. */
  files: PromptFile[];
  problems: { name: string; origin: Origin; message: Phrase }[];
}

interface Source extends Pick<PromptFile, 'name' | 'origin' | 'folder'> {
  kind: 'skill' | 'command';
  /** Where the file's own agent does not settle it, a file with no `$0` counts from 1. */
  firstArgument?: 0 | 1;
}

/** An empty file gives nothing. */
export async function parsePromptFile(text: string, source: Source): Promise<PromptFile | undefined> {
  const { kind, origin, folder } = source;
  const { fields, body } = await readFrontMatter(text);
  if (Object.keys(fields).length === 0 && OPEN_HEAD.test(body))
    throw brokenAt(origin.path, 1, phrase('hint.frontMatter'));

  const description = textField(fields.description) ?? /^[^#\s].*/m.exec(body)?.[0] ?? '';
  if (body === '' && description === '') return undefined;

  const name = clip(oneLine((kind === 'skill' && textField(fields.name)) || source.name), MAX_NAME);
  const hint = fields['argument-hint'];
  const hintText = Array.isArray(hint) ? `[${listField(hint).join(', ')}]` : textField(hint);

  return {
    name: origin.plugin ? `${origin.plugin.name}:${name}` : name,
    description: clip(
      oneLine(`${description} ${textField(fields.when_to_use) ?? ''}`.trim()),
      MAX_DESCRIPTION,
    ),
    body: body || description,
    origin,
    folder,
    argumentHint: hintText && clip(oneLine(hintText), MAX_HINT),
    firstArgument: source.firstArgument ?? (/\$0(?!\d|\.\d)/.test(body) ? 0 : 1),
    // A project's Markdown is no part of what the user trusts, so it can grant nothing.
    allowedTools: origin.owner === 'project' ? [] : rulesIn(fields['allowed-tools']),
    limits: { ask: askRulesFor(fields.hooks), deny: rulesIn(fields['disallowed-tools']) },
    argumentNames: listField(fields.arguments).flatMap((item) => item.match(/[a-z_]\w*/gi) ?? []),
    unhonoured: [...unhonouredIn(fields, origin), ...unfilledPlaceholders(body, origin.path)],
    agent: textField(fields.context) === 'fork' ? (textField(fields.agent) ?? 'general') : undefined,
    isManual: /^(true|yes|on|1)$/i.test(textField(fields['disable-model-invocation']) ?? ''),
    isHidden: /^(false|no|off|0)$/i.test(textField(fields['user-invocable']) ?? ''),
  };
}

function unhonouredIn(fields: Record<string, unknown>, { path, owner }: Origin): Unhonoured[] {
  const isUsual = ([key, value]: [string, unknown]): boolean =>
    (key === 'model' && value === 'inherit') || (key === 'shell' && value === 'bash');
  const keys = Object.entries(fields).flatMap((field) => (isUsual(field) ? [] : field[0]));
  const losesGrant = owner === 'project' && rulesIn(fields['allowed-tools']).length > 0;

  return [
    ...lostHooks(fields.hooks, path),
    ...(losesGrant ? [{ name: 'allowed-tools', path, reason: phrase('lost.projectGrant') }] : []),
    ...unhonouredKeys(keys, path, PASSED, [
      ['model effort', 'lost.model'],
      ['paths', 'lost.noSuchThing'],
      ['shell', 'lost.ownSetting'],
    ]),
  ];
}

/** Of two with one name, the later stands, unless another agent has turned it off. */
export function byName(files: PromptFile[]): PromptFile[] {
  const named = new Map(
    files.toSorted((a, b) => Number(!a.offIn) - Number(!b.offIn)).map((file) => [slashName(file.name), file]),
  );
  return [...named.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A name as it can be typed after a slash. */
export function slashName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}_:.-]+/gu, '-');
}

function rulesIn(value: unknown): string[] {
  const entries = listField(value).flatMap((item) => item.match(/[^\s(]+(\(.*?\)(?=\s|$))?/g) ?? []);
  return entries.filter((entry) => RULE_SYNTAX.test(entry));
}
