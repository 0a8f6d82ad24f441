import { askUser } from '../agent/ask-user';
import { briefing, toolDiscovery } from '../features/instructions';
import { Compactor } from '../features/compaction';
import { firstAnswer, type Feature } from '../agent/feature';
import { guards, progressReport, spendingLimit, stepLimit, replyChecks } from '../features/guards';
import { memory } from '../features/memory';
import { recovery } from '../features/routing';
import { safeOutput } from '../agent/safe-output';
import { steering } from '../agent/steering';
import { shellTools } from '../agent/shell-tools';
import { structuredOutput } from '../features/structured-output';
import { Subagents } from '../features/subagents';
import { tour } from '../features/tour';
import { worktreeSetup } from '../features/worktrees';
import { workflows } from '../features/workflows';
import { Catalog } from '../features/skills';
import { Hooks } from '../features/hooks';
import { LanguageServers } from '../features/language-servers';
import { Remotes } from '../features/remotes';
import { browser } from '../features/browser';
import { web } from '../features/web';
import { calculator } from '../tools/calculator';
import { currentTime } from '../tools/current-time';
import { fileTools } from '../tools/file-tools';
import { sessionSearch } from '../features/search';
import { submitPlan } from '../tools/submit-plan';
import { think } from '../tools/think';
import { todoTools } from '../tools/todos';
import type { Host } from './host';
import type { Parts } from './parts';

/** Every feature. At each of the loop's points they run in this order, so a place in the list is part of a feature's meaning. */
export function featuresOf(host: Host, parts: Parts): Feature[] {
  const { home, env, loadConfig, policySources, forExtensions } = parts;
  const { sessions, shells, approvals, questions, router, side, reviewer, history, memories } = parts;
  const { skills, plugins, mcp, schedules, discovery } = parts;

  const features: Feature[] = [
    // What the model is told, and what the user can type.
    worktreeSetup(policySources),
    briefing(policySources),
    skills,
    new Catalog('command', forExtensions),
    { commands: async () => (await import('../view-models/slash/action-table')).actionsOf(parts.services()) },

    // What the model can do.
    { tools: fileTools(home) },
    shellTools(shells),
    // Before history, so that no wait for a server comes between a snapshot and its edit.
    new LanguageServers(forExtensions),
    history,
    { tools: [...todoTools, submitPlan, calculator, currentTime, think, askUser(questions)] },
    new Subagents({ home, env, sessions, shells, turns: parts.turns }),
    { tools: [sessionSearch(sessions, home)] },
    memory(memories, side, router),
    side,
    reviewer,
    web(forExtensions),
    browser(env),
    mcp,
    new Remotes({ ...forExtensions, approvals, questions, readableFolders: skills.folders }),
    schedules,
    workflows(parts.services),
    ...(host.features ?? []),
    plugins,
    toolDiscovery,

    // How a turn is limited, routed and kept on course.
    tour,
    structuredOutput(),
    stepLimit,
    spendingLimit(),
    discovery,
    router,
    recovery(router, {
      waitsForNetwork: host.waitsForNetwork ?? false,
      compact: (turn, window) => firstAnswer(features, (feature) => feature.onOverflow?.(turn, window)),
    }),
    guards(({ session }) => shells.tasks(session.id).some(({ status }) => status === 'running')),
    progressReport(),
    replyChecks(),
    steering(() => features),
    new Hooks({ ...forExtensions, shells, sessions, approvals, questions, loadConfig }),
    new Compactor(router, () => features),
    safeOutput,
  ];
  return features;
}
