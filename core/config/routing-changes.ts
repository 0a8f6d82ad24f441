import { differences, isLayer, listOf, mergeList, type Change } from './changes';
import { routingSchema, type ModelChoice, type Routing } from './schema';

/** A model as a form has it, however the file spells it. */
function choiceOf(written: unknown): ModelChoice | undefined {
  return routingSchema.shape.fallbacks.safeParse([written]).data?.[0];
}

/** A model of the default provider is written as its bare name, unless it takes the place of a map. */
function toWritten(edited: unknown, written?: unknown): unknown {
  return isLayer(edited) && !edited.provider && !isLayer(written) ? edited.model : edited;
}

/** The changes to the config for what differs between the routing that a form was opened with, and its own. */
export function routingChanges(opened: Routing, edited: Routing): Change[] {
  const plain = (routing: Routing): unknown => JSON.parse(JSON.stringify(routing));

  return differences(plain(opened), plain(edited), ({ model }) => typeof model === 'string').map((each) => [
    ['routing', ...each.keys],
    (written: unknown) =>
      Array.isArray(each.edited)
        ? mergeList(each, written, choiceOf, toWritten)
        : toWritten(each.edited, written),
  ]);
}

/** The routing without the models that `isGone` picks, and the names of those. */
export function routingWithout(
  routing: Routing,
  isGone: (choice: ModelChoice) => boolean,
): { rest: Routing; models: string[] } {
  const models = new Set<string>();

  const rest: Routing = JSON.parse(JSON.stringify(routing), (_, value: unknown) => {
    if (Array.isArray(value)) return listOf(value).filter(Boolean);

    const choice = isLayer(value) && typeof value.model === 'string' ? choiceOf(value) : undefined;
    if (!choice || !isGone(choice)) return value;
    models.add(choice.model);
    return undefined;
  });
  return { rest, models: [...models] };
}
