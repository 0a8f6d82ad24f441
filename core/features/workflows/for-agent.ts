import { delegate } from '../subagents';
import type { RanCall } from '../../agent/call-hooks';
import type { Turn } from '../../agent/turn';
import { nameIndex } from '../../agent/name-index';
import { ToolError, type ToolResult } from '../../tools/tool';
import { oneLine } from '../../workspace/bounded-text';
import { findWorkflow, listWorkflows, workflowFiles, type Shelves } from './library';
import { planRun } from './plan';
import { turnOf } from './start-workflow';
import type { Values } from './values';
import type { WorkflowServices } from './workflows';

/** The workflows that people have saved, for the model to choose from. */
export async function workflowIndex(shelves: Shelves, window: number | undefined): Promise<string> {
  const entries = (await listWorkflows(shelves))
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
    .filter(({ owner, problem }) => owner !== 'built-in' && !problem)
    .map(({ name, title, description }) => ({ name, description: oneLine(description ?? title ?? '') }));
  return nameIndex(entries, window);
}

/** Runs a workflow as a subagent would be, so that its rights, its cost and its changes are the caller's. */
export async function runForAgent(
  services: WorkflowServices,
  turn: Turn,
  ids: RanCall['ids'],
  { name, inputs }: { name: string; inputs: Values },
): Promise<ToolResult> {
  const shelves = { home: services.home, folder: turn.folder };
  const files = await workflowFiles(shelves);

  // Only by its exact name: a path would read a file past the gate, and another spelling would pass a rule.
  const namesakes = files.filter((file) => file.name === name);
  // A project that is not trusted must not stand in for a workflow that the model was told of.
  const chosen =
    namesakes.find(({ owner }) => owner !== 'project' || turn.extensions.isTrusted) ?? namesakes[0];
  if (!chosen) throw new ToolError(`Give name as one of: ${files.map((file) => file.name).join(', ')}.`);

  const file = await findWorkflow(shelves, name, chosen.owner);
  const plan = await planRun(services, turn, { ...file, wanted: name, given: inputs });
  const { text: prompt, script } = turnOf(services, plan);
  const type = { name: 'workflow', description: '', prompt: '' };
  const task = { type, title: file.workflow.title ?? name, prompt, ids, options: { script } };

  // One that is slow to stop can outlast this turn, and still writes its cost to this log.
  return turn.session.withLock(() => delegate(turn, task, services));
}
