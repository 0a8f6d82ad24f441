import { detailed, type Phrase } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import type { Policy } from '../../permissions/policy';
import type { Launch } from '../../sandbox/sandbox';
import type { WorkspaceSettings } from '../workspace-settings';
import type { Program } from './program';
import { ruleToFree } from './program-question';

/** What a program is started for. Its session is the one that the settings name, if they do. */
export interface Purpose {
  settings: WorkspaceSettings;
  /** Stops a question. Without it, nobody is asked. */
  signal?: AbortSignal;
  /** Set if the session has made no call yet and waits for the program, so that its mode does not matter. */
  isBeforeCalls?: boolean;
}

/**
 * Where a program runs. `untouched`, `harmless` and `allowed` are outside the sandbox: the agent has no unasked hand in
 * its folder, or it runs nothing from there, or the user has said so. `unapproved` does not run.
 */
export interface Placement {
  where: 'untouched' | 'harmless' | 'allowed' | 'sandbox' | 'unapproved';
  program: Program;
  purpose: Purpose;
  launch: Launch;
  /** Missing in `bypass`, where nothing is held back. */
  grounds?: { policy: Policy; paths: string[]; target: string };
}

/** A running process serves any placement with the same site. */
export function siteOf({ where }: Placement): string {
  return where === 'allowed' || where === 'untouched' ? 'usual' : where;
}

export function refusalOf({ id }: Program): UserError {
  return new UserError('program.notApproved', { id, rule: ruleToFree(id) }, 'settings');
}

/** Adds to the failure of a sandboxed program why it ran there, and how to let it out. */
export function withSandboxHint(failure: Phrase, placement: Placement | undefined): Phrase {
  if (placement?.where !== 'sandbox') return failure;
  return detailed('program.failedInSandbox', [failure], { rule: ruleToFree(placement.program.id) });
}
