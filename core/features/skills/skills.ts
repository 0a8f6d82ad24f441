import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { ancestorsOf, notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import { nameIndex } from '../../agent/name-index';
import { isInside } from '../../files/real-path';
import { hideKeys } from '../../model/providers';
import type { PolicySources } from '../../permissions/folder-policy';
import type { Session } from '../../session/session';
import { defineTool, ToolError, type ToolResult } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import { Catalog } from './catalog';
import { pluginsUsedIn, takeUp } from './expansion';
import type { PromptFile } from './prompt-file';
import { fillIn } from './template';

const HOW_TO_USE = 'Skills. When one fits the task, first load it with use_skill.';

/** Names the skills to the model, and hands one over when it asks. Each is a slash command too. */
export class Skills implements Feature {
  readonly tools = [
    defineTool({
      name: 'use_skill',
      description: "Load a skill's instructions.",
      schema: z.object({ name: z.string().trim().min(1), args: z.string().default('') }),
      isListed: true,
      isParallel: true,
      label: phrase('tool.use_skill'),
      subject: ({ name }) => name,
      // Discovery has held each file against the rules.
      effects: ({ name }) => ({ names: [name] }),
      run: async ({ name, args }, { session }) => {
        const turn = this.turns.get(session);
        if (!turn) throw new ToolError('There are no skills here.');
        return handOver(name, args, await this.offeredIn(turn), turn);
      },
    }),
  ];

  readonly commands: Catalog['commands'];
  readonly inspect: Catalog['inspect'];
  private readonly catalog: Catalog;

  /** Each session's running turn, for the tool, which sees none. */
  private readonly turns = new WeakMap<Session, Turn>();
  private readonly offeredIn = perTurn((turn) => this.find(turn));

  constructor(private readonly sources: PolicySources) {
    this.catalog = new Catalog('skill', sources);
    this.commands = this.catalog.commands;
    this.inspect = this.catalog.inspect;
  }

  /** The folders whose files are read without asking. One that holds Cairn's own home is not among them. */
  readonly readableFolders = async (turn: Turn): Promise<string[]> =>
    (await this.catalog.enabled(turn))
      .flatMap(({ folder }) => folder ?? [])
      .concat(
        [turn, ...ancestorsOf(turn).map(({ parent }) => parent)].flatMap((each) => [...pluginsUsedIn(each)]),
      )
      .filter((folder) => !isInside(folder, this.sources.home));

  beforeTurn(turn: Turn): void {
    this.turns.set(turn.session, turn);
  }

  afterTurn({ session }: Turn): void {
    this.turns.delete(session);
  }

  async notes(turn: Turn): Promise<Record<string, string>> {
    // A subagent may have been given no way to load one.
    if (!turn.tools.own().some((tool) => this.tools.includes(tool))) return {};

    const skills = await this.offeredIn(turn);
    if (skills.length > 0)
      return { skills: hideKeys(`${HOW_TO_USE}\n${nameIndex(skills, turn.window)}`, turn.keys) };
    return 'skills' in turn.conversation.notes ? { skills: 'There are no skills now.' } : {};
  }

  private async find(turn: Turn): Promise<PromptFile[]> {
    // Once in the chat is enough. Later turns say it in the trajectory.
    for (const { message } of (await this.catalog.all(turn)).problems)
      notify(turn, turn.conversation.prompt ? 'info' : 'warning', message);
    return (await this.catalog.enabled(turn)).filter(({ isManual }) => !isManual);
  }
}

function handOver(written: string, argument: string, skills: PromptFile[], turn: Turn): ToolResult {
  const skill = skills.find(({ name }) => name.toLowerCase() === written.toLowerCase());
  if (!skill) {
    const names = skills.map((each) => each.name).join(', ') || 'none';
    throw new ToolError(`There is no skill named "${clip(written, 80)}". The skills are: ${names}.`);
  }

  takeUp(skill, turn);

  // The model can run an inline command itself, and the gate then judges it like any other.
  const { parts } = fillIn(skill, argument, turn);
  const text = parts
    .map((part) => ('text' in part ? part.text : `(run \`${part.command}\` for this)`))
    .join('');
  const files = skill.folder ? ` Its files are in ${skill.folder}.` : '';
  return { output: `Skill ${skill.name}. Follow it.${files}\n\n${text}`, isKept: true };
}
