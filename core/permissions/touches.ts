import { phrase } from '../../resources/translations';
import type { Effects, Touch } from './effects';
import { fileTouch, guardedContents } from './file-touches';
import { localPortOf } from './network';
import type { Policy } from './policy';

/** Resolves a call's effects against the files as they are now. `undefined` effects are undeclared. */
export async function touchesOf(effects: Effects | undefined, policy: Policy): Promise<Touch[]> {
  if (!effects) return [{ kind: 'undeclared', target: '' }];

  const {
    reads = [],
    writes = [],
    removes = [],
    doneBy,
    command,
    host,
    plan,
    action,
    question,
    names = [],
  } = effects;
  const touches: Touch[] = await Promise.all([
    ...reads.map((path) => fileTouch('read', path)),
    ...removes.map(async (path) => ({
      ...(await fileTouch('write', path)),
      isRemoved: true,
      doneBy: doneBy?.removes.get(path),
    })),
    ...writes.map(async (path) => ({
      ...(await fileTouch('write', path)),
      doneBy: doneBy?.writes.get(path),
    })),
  ]);

  for (const path of removes) touches.push(...(await guardedContents('write', path, policy)));
  for (const target of names) touches.push({ kind: 'nothing', target });
  if (host !== undefined) touches.push(await hostTouch(host, policy));
  if (action) touches.push({ kind: 'action', ...action });
  if (question) touches.push({ kind: 'question', target: '', reason: question });
  if (plan !== undefined)
    touches.push({ kind: 'question', target: plan, reason: phrase('reason.planReady') });
  if (effects.starts !== undefined) touches.push({ kind: 'undeclared', target: effects.starts });
  if (command) {
    const { analyseLine } = await import('./shell/line');
    touches.push(...(await analyseLine(command, policy)));
  }
  return touches.length > 0 ? touches : [{ kind: 'nothing', target: '' }];
}

async function hostTouch(target: string, { ownsPort }: Policy): Promise<Touch> {
  // A session's servers are reached at the usual address, and another program may have the same port on 127.0.0.2.
  const port = /^(localhost|127\.0\.0\.1|\[::1\]):/.test(target) && localPortOf(target);
  return port && (await ownsPort?.(port))
    ? { kind: 'host', target, isOwnServer: true }
    : { kind: 'host', target };
}
