import { askUser } from '../agent/ask-user';
import { safeOutput } from '../agent/safe-output';
import type { Services } from '../agent/services';
import { steering } from '../agent/steering';
import { browser, pageRunner, printer } from '../features/browser';
import { Comparisons } from '../features/compare/comparisons';
import { Compactor } from '../features/compaction';
import { Discovery } from '../features/discovery/discovery';
import { files } from '../features/files';
import { git } from '../features/git';
import { goals } from '../features/goals/goals';
import { guardsAndLimits } from '../features/guards';
import { FileHistory } from '../features/history/file-history';
import { Hooks } from '../features/hooks';
import { Importer } from '../features/import/importer';
import { briefing, toolDiscovery } from '../features/instructions';
import { LanguageServers } from '../features/language-servers';
import { Mcp } from '../features/mcp/mcp';
import { Memories } from '../features/memory/memory';
import { modelCheck } from '../features/model-check';
import { otherAgents } from '../features/other-agents';
import { Plugins } from '../features/plugins/plugins';
import { Previews } from '../features/preview/previews';
import { Remotes } from '../features/remotes';
import { replies } from '../features/replies/replies';
import { recovery, Router } from '../features/routing';
import { Schedules } from '../features/schedules/schedules';
import { sessionSearch } from '../features/search';
import { sideQuestions } from '../features/side-questions';
import { Catalog, Skills } from '../features/skills';
import { storage } from '../features/storage';
import { structuredOutput } from '../features/structured-output';
import { Subagents } from '../features/subagents/subagents';
import { UserTerminals } from '../features/terminal';
import { tour } from '../features/tour';
import { trust } from '../features/trust';
import { turnCard } from '../features/turn-card';
import { web } from '../features/web/web';
import { workflows } from '../features/workflows/workflows';
import { worktrees } from '../features/worktrees/worktree-setup';
import { bash } from '../tools/bash';
import { calculator } from '../tools/calculator';
import { currentTime } from '../tools/current-time';
import { fileTools } from '../tools/file-tools';
import { submitPlan } from '../tools/submit-plan';
import { taskTools } from '../tools/tasks';
import { think } from '../tools/think';
import { todoTools } from '../tools/todos';
import type { Feature } from '../agent/feature';
import type { Host } from './host';

/** Every feature. Each one's `stage` decides when its hooks run, and this list arranges tools and prompt sections. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- windows take their types from this list
export function createFeatures(services: Services, host: Host) {
  const { home, sessions, shells, questions } = services;

  // Features that another feature or a host uses.
  const plugins = new Plugins(services);
  const discovery = new Discovery(services, host.userIdleMs);
  const router = new Router(
    services,
    (turn) => plugins.chooseModel(turn),
    ({ config, session }) => config.maxCost !== undefined || discovery.owns(session.root.id),
    host.outlivesTurns ?? false,
  );
  const history = new FileHistory(services);
  const memory = new Memories(services, router, host.outlivesTurns ?? false);
  const mcp = new Mcp(services);
  const schedules = new Schedules(services);
  const previews = new Previews({ ...services, history });
  const hooks = new Hooks(services, host.outlivesTurns ?? false);
  const compactor = new Compactor(services, router, [memory.reviewer, hooks]);
  const terminals = new UserTerminals({ ...services, onUsed: (...use) => history.noteUser(...use) });
  const importer = new Importer({
    ...services,
    inspect: async (settings) => (await import('../view-models/extensions')).inspectAll(services, settings),
  });
  const comparisons = new Comparisons({ ...services, history });
  const named = {
    importer,
    comparisons,
    history,
    terminals,
    previews,
    mcp,
    schedules,
    discovery,
    memories: memory.store,
    reviewer: memory.reviewer,
  };

  const builtIn: Feature = {
    commands: async () =>
      (await import('../view-models/slash/action-table')).actionsOf({ ...services, ...named }),
    tools: [
      ...fileTools(home, printer(services, host.printPage), pageRunner(services, host.runInPage)),
      bash(shells),
      ...taskTools(shells),
    ],
    // The gate asks for a shell's folder synchronously, so its state is loaded first.
    beforeTurn: ({ session, workspace }) => shells.load(session, workspace),
  };

  const list = [
    services.programs,
    worktrees(services),
    briefing(services),
    otherAgents(services),
    replies(services),
    new Skills(services),
    new Catalog('command', services),
    builtIn,
    new LanguageServers(services),
    { tools: [...todoTools, submitPlan, calculator, currentTime, think, askUser(questions)] },
    new Subagents(services),
    comparisons,
    { tools: [sessionSearch(sessions, home)] },
    memory,
    web(services, router),
    browser(services, host.ownBrowser),
    previews,
    mcp,
    new Remotes(services),
    schedules,
    workflows(services, schedules),
    storage({ ...services, history }),
    files({ ...services, history }),
    turnCard({ sessions, history }),
    trust(services),
    sideQuestions(services),
    terminals,
    git(services, memory.side),
    modelCheck(services),
    importer,
    ...(host.features ?? []),
    toolDiscovery,
    plugins,
    history,
    tour,
    structuredOutput(),
    ...guardsAndLimits(shells),
    discovery,
    router,
    recovery(router, {
      waitsForNetwork: host.waitsForNetwork ?? false,
      compact: (turn, window) => compactor.onOverflow(turn, window),
    }),
    steering(services),
    hooks,
    goals(services),
    compactor,
    safeOutput,
  ] as const;
  return { list, named, memory };
}

export type Features = ReturnType<typeof createFeatures>;
