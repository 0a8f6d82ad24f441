import { protocolSchema } from '../config/schema';
import { roomForReply, totalOf } from '../agent/token-budget';
import { UserError } from '../errors/user-error';
import { BodyEncoder } from '../model/body-encoder';
import { requestBody } from '../model/request-body';
import { emptyConversation, foldConversation } from '../session/conversation';
import type { EventOf } from '../session/events';
import { readImage } from '../session/images';
import type { Session } from '../session/session';
import { pageOfStep, readPages } from './log-pages';

export interface ShownRequest {
  /** Indented, with its images shortened and perhaps its middle left out. */
  text: string;
  bytes: number;
  isCut: boolean;
  /** Whether it has the digest of what was sent. A step that never ended recorded none. */
  match: 'same' | 'differs' | 'unchecked';
}

interface Rebuilt {
  body: object;
  /** The base64 of each image in it. */
  images: string[];
  isSame: boolean;
  sentDigest?: string;
}

/** More than this takes a window too long to lay out. */
const MAX_SHOWN = 200_000;
const SHOWN_OF_IMAGE = 24;

/** A step's request, made again from the log by the code that made it the first time. */
export async function rebuildRequest(session: Session, step: number): Promise<Rebuilt> {
  const conversation = emptyConversation();
  const found: { start?: EventOf<'step.started'>; digest?: string } = {};

  await readPages(session, [0, pageOfStep(session, step)], (event) => {
    if (!found.start) foldConversation(conversation, event);
    if (!('step' in event) || event.step !== step) return;

    if (event.type === 'step.started') found.start = event;
    if (event.type === 'step.replied' || event.type === 'step.failed') found.digest = event.requestDigest;
  });

  const { start } = found;
  if (!start) throw new UserError('trajectory.stepGone', { number: step });
  const protocol = protocolSchema.safeParse(start.protocol).data;
  if (!protocol) throw new UserError('trajectory.noRequest');

  const { prompt, messages, forbidsCalls } = conversation;
  const { system = '', tools = [] } = prompt ?? {};
  const { effort, maxOutputTokens, context } = start;
  const room = context?.window && roomForReply(context.window, totalOf(context));
  const images: string[] = [];

  const { adapter, body } = await requestBody(
    { ...start, protocol },
    { system, tools, messages, effort, maxOutputTokens, room, forbidsCalls },
    async (image) => {
      const data = await readImage(session, image);
      if (data) images.push(data);
      return data;
    },
  );
  const isSame = new BodyEncoder().encode(body, adapter.listKey).digest === found.digest;
  return { body, images, isSame, sentDigest: found.digest };
}

export function showRequest({ body, images, isSame, sentDigest }: Rebuilt): ShownRequest {
  const shorten = (_: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;

    const image = images.find((data) => value.endsWith(data));
    return image ? `${value.slice(0, SHOWN_OF_IMAGE - image.length)}…` : value;
  };
  const whole = JSON.stringify(body, shorten, 2);
  const isCut = whole.length > MAX_SHOWN;
  const checked = isSame ? 'same' : 'differs';

  return {
    text: isCut ? `${whole.slice(0, MAX_SHOWN / 2)}\n\n…\n\n${whole.slice(-MAX_SHOWN / 2)}` : whole,
    bytes: Buffer.byteLength(JSON.stringify(body)),
    isCut,
    match: sentDigest ? checked : 'unchecked',
  };
}
