import type { Workflow, WorkflowFile } from '../../../core/view-models/types';
import type { DraftKey } from '../../drafts/draft-store';

const PREFIX = 'cairn.workflowDraft.';
const VERSION = 1;

/** Which workflow, and the project that it is looked at from. */
export interface Address extends Pick<WorkflowFile, 'name' | 'owner'> {
  folder: string | null;
}

/** Edits that are not saved. Each is stored by itself, so that two windows do not undo each other's. */
export interface Draft {
  workflow: Workflow;
  /** Of the file that the edits were made to. */
  basis: string;
}

export function readDraft(address: Address): Draft | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(keyOf(address)) ?? '{}') as Draft & { version?: number };
    return stored.version === VERSION ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** Says whether it was kept, which past the browser's quota it is not. */
export function keepDraft(address: Address, draft: Draft | undefined): boolean {
  try {
    if (draft) localStorage.setItem(keyOf(address), JSON.stringify({ ...draft, version: VERSION }));
    else localStorage.removeItem(keyOf(address));
    return true;
  } catch {
    return false;
  }
}

/** Reports what another window does to a draft, until the returned function is called. */
export function followDraft(address: () => Address, onChange: () => void): () => void {
  const listener = ({ key }: StorageEvent): void => {
    if (key === keyOf(address())) onChange();
  };
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

/** It includes those whose file has gone. */
export function namesWithDrafts(folder: string | null, owner: Address['owner']): string[] {
  const start = keyOf({ folder, owner, name: '' });
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(start))
    .map((key) => key.slice(start.length));
}

/** For the drafts of a workflow's forms. */
export function formsKeyOf({ folder, owner, name }: Address): DraftKey {
  return ['workflow', owner, (owner === 'project' && folder) || '', name];
}

function keyOf({ folder, owner, name }: Address): string {
  return `${PREFIX}${JSON.stringify([owner, owner === 'project' ? folder : null])}${name}`;
}
