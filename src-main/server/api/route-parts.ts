import { z } from 'zod';
import type { CairnSurface } from '../../../core/engine/surface';
import type { Route } from './routes';

/** A route's share of its command's schema, by where in a request each argument goes. */
export interface RouteParts {
  path: z.ZodObject;
  query: z.ZodObject;
  body: z.ZodType | undefined;
}

/** A field that is misspelt must not pass for one left out, so the query and the body are strict. */
export function partsOf(route: Route, { commands }: CairnSurface): RouteParts {
  const { shape } = commands[route.command].schema as z.ZodObject;
  const fields = Object.entries<z.ZodType>(shape).filter(([name]) => !Object.hasOwn(route.fixed ?? {}, name));
  const isInPath = ([name]: [string, unknown]): boolean => route.path.includes(`{${name}}`);

  const path = z.object(Object.fromEntries(fields.filter(isInPath)));
  const rest = z.strictObject(Object.fromEntries(fields.filter((field) => !isInPath(field))));
  if (route.method === 'GET' || route.method === 'DELETE') return { path, query: rest, body: undefined };
  return {
    path,
    query: z.strictObject({}),
    body: route.body ? strict(shape[route.body] as z.ZodType) : rest,
  };
}

function strict(schema: z.ZodType): z.ZodType {
  if (schema instanceof z.ZodObject) return schema.strict();
  if (!(schema instanceof z.ZodDiscriminatedUnion)) return schema;

  const options = (schema.options as z.ZodObject[]).map((option) => option.strict());
  return z.discriminatedUnion(schema.def.discriminator, options as [z.ZodObject]);
}

/** The values of a path's `{names}`, if it fits. An approval's id has a slash, which may stay as it is. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const takesSlashes = /^\/(approvals|questions)\//.test(pattern);
  const source = pattern.replaceAll(/\{(\w+)\}/g, takesSlashes ? '(?<$1>.+)' : '(?<$1>[^/]+)');
  const match = new RegExp(`^/api${source}/?$`).exec(path);
  if (!match) return undefined;

  try {
    const values = Object.entries(match.groups ?? {});
    return Object.fromEntries(values.map(([name, value]) => [name, decodeURIComponent(value)]));
  } catch {
    return undefined;
  }
}
