import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { settingsAt } from '../../core/agent/workspace-settings';
import type { Approve } from '../../core/permissions/approval-broker';
import { translate } from '../../resources/translations';
import { startEngine, type Options } from './engine';

/** A hook that keeps what it was sent, for `heard`. */
export const LISTEN = 'cat >>"$CAIRN_PROJECT_DIR/../heard"';

/** A hook that prints this JSON. */
export function prints(output: object) {
  return `echo '${JSON.stringify(output)}'`;
}

export function decides(permissionDecision: string, more = {}) {
  return prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, ...more } });
}

function linesOf(path: string) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** An engine with these hooks in the user's config, and a user who denies whatever is asked. */
export async function withHooks(
  hooks?: object,
  { settings, ...options }: Options & { settings?: object } = {},
) {
  const approve = vi.fn<Approve>(async () => ({ decision: 'deny' }));
  const context = await startEngine({
    config: JSON.stringify({ hooks, ...settings }),
    ...options,
    host: { approve, ...options.host },
  });
  const { engine, root, home, project, events, server } = context;

  return {
    ...context,
    approve,
    bash: (command: string) => context.call('bash', { command }),
    has: (name: string) => existsSync(join(project, name)),
    heard: () => linesOf(join(root, 'heard')),
    audited: () => linesOf(join(home, 'audit.jsonl')),
    /** Why the user was asked, each time, in English. */
    questions: () => approve.mock.calls.map(([{ reason }]) => translate('en', reason)),
    notices: (level: string) =>
      events('turn.notice')
        .filter((event) => event.level === level)
        .map(({ message }) => translate('en', message)),
    lastSent: () => JSON.stringify(server.requests.at(-1).body.messages),
    states: async (from = engine) => {
      const place = await settingsAt(from, project);
      const all = await Promise.all(
        from.features.map(async (feature) => feature.inspect?.(place, false) ?? []),
      );
      return all
        .flat()
        .filter(({ kind }) => kind === 'hook')
        .map((state) => ({ ...state, detail: state.detail && translate('en', state.detail) }));
    },
    trust: async () => {
      const { fingerprint } = (await engine.loadConfig(project)).untrusted;
      await engine.projects.update(project, (entry) => (entry.trusted = fingerprint));
    },
  };
}
