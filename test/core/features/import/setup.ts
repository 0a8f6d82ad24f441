import { runImport, survey, type Tally } from '../../../../core/features/import';
import { readChatPage } from '../../../../core/view-models/chat-pages';
import { startEngine, type Options } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';

/** An engine whose user has other agents, with what the tests ask of an import. */
export async function startImport(options?: Options) {
  const started = await startEngine(options);
  const { engine, userHome } = started;
  const imported = async () => (await engine.sessions.list()).filter(({ state }) => state.imported);

  return {
    ...started,
    imported,
    write: (files: Record<string, string | Uint8Array>) => writeFiles(userHome, files),
    found: () => survey(engine.importer.services, null),
    run: ({
      providers = [],
      on = engine,
      signal = new AbortController().signal,
      onProgress = (() => {}) as (tally: Tally) => unknown,
    } = {}) =>
      runImport(on.importer.services, { agents: ['claude', 'codex'], providers }, signal, onProgress),
    only: async () => {
      const all = await imported();
      if (all.length !== 1) throw new Error(`${all.length} sessions were imported`);
      return all[0];
    },
  };
}

/** A chat's first page, in one line for each item. */
export async function chatOf(session) {
  return (await readChatPage(session, 0)).flatMap((item: any) => {
    if (item.kind === 'call') return `${item.card.view} ${item.card.subject}: ${item.status}`;
    if (item.kind === 'user' || item.kind === 'reply') return item.text ? `${item.kind}: ${item.text}` : [];
    return item.kind;
  });
}
