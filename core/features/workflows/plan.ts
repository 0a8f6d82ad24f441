import { detailed } from '../../../resources/translations';
import type { Feature } from '../../agent/feature';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Environment } from '../../config/home';
import { UserError } from '../../errors/user-error';
import { checkWorkflow } from './check';
import { placedNodes } from './format';
import type { OpenWorkflow } from './library';
import { keysToSend } from './nodes/hosted-agent';
import type { Shape } from './ports';
import { inputValues } from './run-inputs';
import type { Kept, RunRecord } from './run-record';
import { keepable, type Values } from './values';
import { nodeTools } from './workflow-tools';

/** More than a few bury the first. */
const MAX_FLAWS_NAMED = 5;

/** A workflow that has been found fit to run, with all that the run needs to know. */
export interface Plan extends OpenWorkflow {
  /** What finds its file again. */
  wanted: string;
  shapes: Record<string, Shape>;
  /** The inputs as they were given, and the value of every input node. */
  given: Values;
  inputs: Values;
  /** The keys that its nodes send, by the names of their variables. */
  keys: Map<string, string>;
  /** What earlier turns have finished. */
  kept: Map<string, Kept>;
  attempts?: RunRecord['attempts'];
  /** The node from which to run again, whatever has finished. */
  from?: string;
}

/** Refuses a workflow with flaws, or with inputs or keys that are missing or wrong. It runs nothing. */
export async function planRun(
  { features, env }: { features: Feature[]; env: Environment },
  settings: WorkspaceSettings,
  file: OpenWorkflow & Pick<Plan, 'wanted' | 'given' | 'from' | 'attempts'>,
  kept: Plan['kept'] = new Map(),
): Promise<Plan> {
  const { workflow } = file;
  const nodes = placedNodes(workflow.nodes).map(({ node }) => node);
  if (nodes.length === 0) throw new UserError('workflow.noNodes', { name: file.name }, 'settings');

  const { tools, problems } = await nodeTools(
    features,
    settings,
    nodes.flatMap(({ tool }) => tool ?? []),
  );

  const { shapes, flaws } = checkWorkflow(workflow, tools);
  if (flaws.length > 0) {
    const named = flaws.slice(0, MAX_FLAWS_NAMED).map(({ node, message }) => ({ ...message, about: node }));
    throw UserError.of({ message: detailed('workflow.flawed', [...problems, ...named]), remedy: 'settings' });
  }

  if (file.from !== undefined && !Object.hasOwn(shapes, file.from))
    throw new UserError(
      'workflow.noSuchNode',
      { name: file.from, names: Object.keys(shapes).join(', ') },
      'settings',
    );

  const keys = keysToSend(nodes, env, settings.keys.own);
  const given = keepable(file.given, [...settings.keys, ...keys.values()]);
  return { ...file, shapes, given, inputs: inputValues(workflow, given), keys, kept };
}
