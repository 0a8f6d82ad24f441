import { placeOf, USER_PLACE } from '../../core/features/memory/places';
import { loopbackOnly, startEngine, type Options } from './engine';
import { writeFiles } from './scratch';

const REMOTE = 'https://models.example';

export const PRICED = 'models: { test-model: { price: { input: 1000, output: 0 } } }\n';

/** An engine that stays after its turns, as the app's does. With `isRemote`, it takes the scripted server for a provider's. */
export async function startResident({ isRemote = false, ...options }: Options & { isRemote?: boolean } = {}) {
  let origin = '';
  const fetchAsRemote: typeof fetch = (input, init) =>
    loopbackOnly(origin)((input as string).replace(REMOTE, origin), init);
  const remote = { env: { CAIRN_BASE_URL: `${REMOTE}/v1` }, fetch: fetchAsRemote };

  const context = await startEngine({
    ...options,
    host: { outlivesTurns: true, ...(isRemote && remote), ...options.host },
  });
  const { engine, server, home, project } = context;
  origin = server.origin;

  return {
    ...context,
    /** Runs a turn with this answer, and waits for what follows it in the background. */
    exchange: async (text: string, answer = 'Done.') => {
      server.play({ text: answer });
      await context.ask(text);
      await engine.reviewer.settled();
    },
    /** Writes memories by hand, by name. */
    remember: (texts: Record<string, string | Uint8Array>, folder: string | null = project) =>
      writeFiles(
        `${home}/memory/${folder === null ? USER_PLACE : placeOf(folder)}`,
        Object.fromEntries(Object.entries(texts).map(([name, text]) => [`${name}.md`, text])),
      ),
    names: async () => (await engine.memories.visibleIn(project)).map(({ name }) => name).sort(),
    recalled: () =>
      context.events('context.note').flatMap(({ topic }) => /^memory .*\/(.*)\.md$/.exec(topic)?.[1] ?? []),
  };
}
