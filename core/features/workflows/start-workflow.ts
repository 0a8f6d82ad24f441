import type { Script, TurnOptions } from '../../agent/turn';
import { settingsAt, type WorkspaceSettings } from '../../agent/workspace-settings';
import type { StartedTurn } from '../../agent/turn-runner';
import { UserError } from '../../errors/user-error';
import type { Session } from '../../session/session';
import { findWorkflow, type WorkflowFile } from './library';
import { planRun, type Plan } from './plan';
import { inputNames } from './run-inputs';
import { recordOf, type RunRecord } from './run-record';
import { runWorkflow } from './run-workflow';
import { shown, type Values } from './values';
import type { WorkflowServices } from './workflows';

export interface WantedRun {
  /** A workflow's name, or the path of its file. */
  name: string;
  owner?: WorkflowFile['owner'];
  inputs?: Values;
}

/** `inputs` replace those that the run had, and `from` is a node from which to run again. */
export interface Corrections {
  inputs?: Values;
  from?: string;
}

/** What to start a turn with. */
export interface WorkflowTurn {
  text: string | undefined;
  script: Script;
}

/** Runs a workflow as the session's next turn. If it rejects, nothing has run and nothing is logged. */
export async function startWorkflow(
  services: WorkflowServices,
  session: Session,
  wanted: WantedRun,
  options?: TurnOptions,
): Promise<StartedTurn> {
  const { text, script } = await firstTurn(services, session, wanted);
  return services.turns.start(session, text, [], { ...options, script });
}

export async function firstTurn(
  services: WorkflowServices,
  session: Session,
  { name, owner, inputs = {} }: WantedRun,
): Promise<WorkflowTurn> {
  const settings = await settingsAt(services, session.state.workspace, session.id);
  const file = await findWorkflow({ home: services.home, folder: settings.folder }, name, owner);
  return turnOf(services, await planRun(services, settings, { ...file, wanted: name, given: inputs }));
}

export function turnOf(services: WorkflowServices, plan: Plan): WorkflowTurn & { text: string } {
  const inputs = Object.entries(shown(plan.given)).map(([name, value]) => `${name}: ${value}`);
  return {
    text: [`Run the workflow ${plan.name}`, ...inputs].join('\n'),
    script: (turn) => runWorkflow(plan, turn, services),
  };
}

/**
 * The turn that goes on with a session's workflow, also where messages have come since.
 * A `name` must be its own.
 */
export async function nextTurn(
  services: WorkflowServices,
  session: Session,
  { name, inputs, from }: Corrections & { name?: string } = {},
): Promise<WorkflowTurn> {
  const settings = await settingsAt(services, session.state.workspace, session.id);
  const record = await recordOf(session);
  if (!record) throw new UserError('workflow.notARun', { id: session.id }, 'settings');

  const { started } = record;
  if (name !== undefined && name !== started.wanted && name !== started.name)
    throw new UserError('workflow.otherRun', { id: session.id, name: started.wanted }, 'settings');

  const { text, script } = await resumedTurn(services, settings, record, { inputs, from });
  return { text: record.isOpen && !inputs ? undefined : text, script };
}

/** The file is read afresh, so that a node can be put right before the run goes on. */
export async function resumedTurn(
  services: WorkflowServices,
  settings: WorkspaceSettings,
  { started: { name, wanted, owner, inputs }, kept, attempts, isTrashed }: RunRecord,
  { inputs: changed, from }: Corrections = {},
): Promise<WorkflowTurn> {
  if (isTrashed) throw new UserError('workflow.deleted', { name }, 'settings');

  const file = await findWorkflow({ home: services.home, folder: settings.folder }, wanted, owner);
  const names = inputNames(file.workflow);
  const remaining = Object.entries(inputs).filter(([input]) => names.includes(input));
  const corrected = Object.entries({ ...Object.fromEntries(remaining), ...changed });
  const given = Object.fromEntries(corrected.filter(([, value]) => value !== null));
  return turnOf(
    services,
    await planRun(services, settings, { ...file, wanted, given, from, attempts }, kept),
  );
}
