import { z } from 'zod';
import { parseJson } from '../../model/json';
import { maskSecrets } from '../../permissions/mask-secrets';
import { clip, oneLine } from '../../workspace/bounded-text';
import { MAX_DESCRIPTION, memoryTypeSchema } from './memory-file';
import { holdsSecret } from './secrets';

const MAX_TITLE = 60;
const MAX_SUMMARY = 1500;
const MAX_AWAY = 500;
const MAX_LEARNT = 3;

/** A field that is missing, empty or of another type costs only itself. */
function line(length: number): z.ZodType<string | undefined> {
  return z
    .string()
    .transform((text) => clip(oneLine(holdsSecret(text) ? maskSecrets(text, []) : text), length) || undefined)
    .catch(undefined);
}

const learntSchema = z.object({
  name: z.string(),
  content: z.string(),
  description: z
    .string()
    .transform((text) => clip(text, MAX_DESCRIPTION))
    .catch(''),
  type: memoryTypeSchema.catch('project'),
  scope: z.enum(['project', 'user']).optional().catch(undefined),
});
export type Learnt = z.infer<typeof learntSchema>;

const answerSchema = z.object({
  title: line(MAX_TITLE).optional(),
  summary: line(MAX_SUMMARY).optional(),
  away: line(MAX_AWAY).optional(),
  memories: z
    .array(z.unknown())
    .catch([])
    .transform((items) =>
      items.flatMap((item) => learntSchema.safeParse(item).data ?? []).slice(0, MAX_LEARNT),
    ),
});

/** Models wrap their JSON in fences and prose. It throws where there is none. */
export function parseReview(text: string): z.infer<typeof answerSchema> {
  const answer = answerSchema.safeParse(
    parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)),
  ).data;
  if (!answer) throw new Error('its answer was not a JSON object');
  return { ...answer, title: answer.title?.replace(/^["“「](.+)["”」]$|[.。]$/, '$1') };
}
