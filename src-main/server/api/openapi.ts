import { z } from 'zod';
import { eventSchema } from '../../../core/session/events';
import type { CairnSurface } from '../../../core/engine/surface';
import { version } from '../../../resources/version';
import { EVENTS_PATH } from './event-stream';
import * as results from './results';
import { partsOf } from './route-parts';
import { ROUTES, type Route } from './routes';

const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

const streamedSchema = z.union([
  z.intersection(eventSchema, z.object({ seq: z.int(), time: z.number() })),
  z.object({
    type: z.literal('delta'),
    turn: z.int(),
    step: z.int(),
    kind: z.enum(['text', 'reasoning']),
    text: z.string(),
  }),
  z.object({ type: z.literal('approval'), request: results.approval }),
  z.object({ type: z.literal('question'), question: results.question }),
]);

const REFUSED = {
  description: 'Refused or failed',
  content: { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } },
};

const EVENTS = {
  operationId: 'getSessionsIdEvents',
  summary: "Stream a session's events, over SSE or a WebSocket",
  tags: ['sessions'],
  parameters: [
    ...parametersOf(z.object({ id: z.string() }), 'path'),
    ...parametersOf(z.object({ after: z.int().min(0).optional() }), 'query'),
    ...parametersOf(z.object({ 'Last-Event-ID': z.int().min(0).optional() }), 'header'),
  ],
  responses: {
    200: {
      description: 'Each data line, or each frame, is one Event',
      content: { 'text/event-stream': { schema: { $ref: '#/components/schemas/Event' } } },
    },
    default: REFUSED,
  },
};

/** The API's OpenAPI 3.1 document. */
export function openApiOf(surface: CairnSurface): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of ROUTES)
    (paths[`/api${route.path}`] ??= {})[route.method.toLowerCase()] = operationOf(route, surface);

  return {
    openapi: '3.1.0',
    info: { title: 'Cairn', version },
    security: [{ token: [] }],
    paths: { ...paths, [`/api${EVENTS_PATH}`]: { get: EVENTS } },
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Error: jsonSchemaOf(errorSchema), Event: jsonSchemaOf(streamedSchema) },
    },
  };
}

function operationOf(route: Route, surface: CairnSurface): object {
  const { path, query, body } = partsOf(route, surface);
  const words = route.path.match(/\w+/g) ?? [];
  const hasBody = body && !(body instanceof z.ZodObject && Object.keys(body.shape).length === 0);

  const success = route.result
    ? { [route.status ?? 200]: { description: 'Done', content: asJson(route.result) } }
    : { 204: { description: 'Done' } };

  return {
    operationId:
      route.method.toLowerCase() + words.map((word) => word[0]?.toUpperCase() + word.slice(1)).join(''),
    summary: route.summary,
    tags: words.slice(0, 1),
    parameters: [...parametersOf(path, 'path'), ...parametersOf(query, 'query')],
    requestBody: hasBody ? { required: !body.safeParse({}).success, content: asJson(body) } : undefined,
    responses: { ...success, default: REFUSED },
  };
}

function parametersOf({ shape }: z.ZodObject, where: 'path' | 'query' | 'header'): object[] {
  return Object.entries<z.ZodType>(shape).map(([name, schema]) => ({
    name,
    in: where,
    required: !schema.safeParse(undefined).success,
    schema: jsonSchemaOf(schema),
  }));
}

function asJson(schema: z.ZodType): object {
  return { 'application/json': { schema: jsonSchemaOf(schema) } };
}

/** As input, an object may have fields beyond those named, which is what lets results grow. */
function jsonSchemaOf(schema: z.ZodType): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}
