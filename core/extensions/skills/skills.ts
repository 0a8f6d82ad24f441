import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { notify, perTurn, type Feature, type Turn } from '../../agent/feature';
import { placesIn } from '../../agent/instructions';
import { nameIndex } from '../../context/name-index';
import { isInside } from '../../files/real-path';
import { hideKeys } from '../../model/providers';
import type { PolicySources } from '../../permissions/folder-policy';
import type { Session } from '../../session/session';
import { defineTool, ToolError, type ToolResult } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import { discoverSkills, type Skill } from './discovery';

const HOW_TO_USE =
  'Skills. When one fits the task, first load it: use_tool with name "use_skill" and arguments {"name": SKILL}.';

/** Names the skills to the model, and hands one over when it asks. They are looked for anew in each turn. */
export class Skills implements Feature {
  readonly tools = [
    defineTool({
      name: 'use_skill',
      description: "Load a skill's instructions.",
      schema: z.object({ name: z.string().trim().min(1) }),
      isParallel: true,
      label: phrase('tool.use_skill'),
      subject: ({ name }) => name,
      // Discovery has held each file against the rules.
      effects: ({ name }) => ({ names: [name] }),
      run: async ({ name }, { session }) => handOver(name, (await this.offered.get(session)) ?? []),
    }),
  ];

  /** What each session's latest turn found, for the tool, which sees no turn. */
  private readonly offered = new WeakMap<Session, Promise<Skill[]>>();

  private readonly foundIn = perTurn((turn) => {
    const found = this.find(turn);
    this.offered.set(turn.session, found);
    return found;
  });

  constructor(private readonly sources: PolicySources) {}

  /** The folders whose files are read without asking. One that holds Cairn's own home is not among them. */
  readonly folders = async (turn: Turn): Promise<string[]> =>
    (await this.foundIn(turn))
      .map(({ folder }) => folder)
      .filter((folder) => !isInside(folder, this.sources.home));

  async notes(turn: Turn): Promise<Record<string, string>> {
    // A subagent may have been given no way to load one.
    if (!turn.tools.unlisted().some((tool) => this.tools.includes(tool))) return {};

    const skills = await this.foundIn(turn);
    if (skills.length > 0)
      return { skills: hideKeys(`${HOW_TO_USE}\n${nameIndex(skills, turn.window)}`, turn.keys) };
    return 'skills' in turn.conversation.notes ? { skills: 'There are no skills now.' } : {};
  }

  private async find(turn: Turn): Promise<Skill[]> {
    const { skills, problems } = await discoverSkills(await placesIn(turn, this.sources));

    // Once in the chat is enough. Later turns say it in the trajectory.
    for (const problem of problems) notify(turn, turn.conversation.prompt ? 'info' : 'warning', problem);
    return skills.filter(({ isManual }) => !isManual);
  }
}

function handOver(name: string, skills: Skill[]): ToolResult {
  const skill = skills.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!skill) {
    const names = skills.map((each) => each.name).join(', ') || 'none';
    throw new ToolError(`There is no skill named "${clip(name, 80)}". The skills are: ${names}.`);
  }

  const text = skill.body || skill.description;
  return {
    output: `Skill ${skill.name}. Follow it. Its files are in ${skill.folder}.\n\n${text}`,
    isKept: true,
  };
}
