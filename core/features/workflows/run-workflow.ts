import { detailed } from '../../../resources/translations';
import { keysOf } from '../../config/secret-variables';
import { firstAnswer } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import { scriptAnswer } from '../../agent/scripted-step';
import type { TurnEnd } from '../../session/events';
import { SPENDING_PAUSE } from '../../session/session-state';
import { CodeSandbox } from '../../sandbox/code-sandbox';
import { NodeFailure } from './call-runner';
import { Executor } from './executor';
import { agentTool } from './nodes/agent';
import { askTool } from './nodes/ask';
import { CODE_LIMITS, codeTool } from './nodes/code';
import { hostedAgentTool } from './nodes/hosted-agent';
import { programTool } from './nodes/program';
import { searchTool } from './nodes/search';
import type { Plan } from './plan';
import { Steps } from './steps';
import { asText, type Values } from './values';
import type { WorkflowServices } from './workflows';

/** One turn of a workflow's session, in which the nodes make the calls that a model would. */
export async function runWorkflow(plan: Plan, turn: Turn, services: WorkflowServices): Promise<TurnEnd> {
  const { name, wanted, owner, given: inputs, workflow } = plan;
  const { log, state } = turn.session;
  if (turn.number === 1 && !state.titledBy)
    log.append({ type: 'session.changed', title: workflow.title || name });
  log.append({ type: 'workflow.started', turn: turn.number, name, wanted, owner, inputs });

  // From here on they are masked, and kept from programs, as a provider's are.
  turn.keys = keysOf([...turn.keys.own, ...plan.keys.values()], turn.keys);

  // Once, for what comes before any work: a worktree's set-up, the hooks of a session's start, the spending limit.
  const early = await firstAnswer(services.features, (feature) => feature.beforeStep?.(turn, 0));
  if (early) return early;

  const author = { provider: 'Cairn', model: name };
  const steps = new Steps(turn, author);
  const sandbox = new CodeSandbox(CODE_LIMITS);
  turn.tools = turn.tools.plus([
    agentTool(turn, steps, services),
    askTool(services.questions),
    codeTool(sandbox, steps),
    hostedAgentTool(turn, plan.keys),
    programTool(services.shells),
    searchTool,
  ]);

  try {
    const outputs = await steps.drive(new Executor(plan, turn, steps, services).run(), {
      ...services,
      tools: turn.tools,
    });
    scriptAnswer(turn, author, answerOf(outputs));
    return { outcome: 'answered', output: JSON.stringify(outputs) };
  } catch (error) {
    turn.signal.throwIfAborted();
    if (error instanceof NodeFailure) return endOf(error);
    throw error;
  } finally {
    await sandbox.close();
  }
}

function endOf({ node, problem }: NodeFailure): TurnEnd {
  // Going on allows as much again only after a turn that ended for this very reason.
  if (problem.message.key === SPENDING_PAUSE) return { outcome: 'limit', problem };

  const message = detailed('workflow.nodeFailed', [problem.message], { node });
  return { outcome: 'failed', problem: { message, remedy: problem.remedy } };
}

/** One output is the answer as it is, and several go by their names. */
function answerOf(outputs: Values): string {
  const texts = Object.entries(outputs).map(([name, value]) => ({ name, text: asText(value) }));
  if (texts.length <= 1) return texts[0]?.text ?? 'Done.';
  return texts.map(({ name, text }) => `${name}:${text.includes('\n') ? '\n' : ' '}${text}`).join('\n\n');
}
