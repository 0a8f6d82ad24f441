import { z } from 'zod';
import type { ChatMessage } from '../channel';

const id = z.string().regex(/^[\w-]{1,128}$/);

const mentionSchema = z.object({
  /** What stands for it in the text, such as `@_user_1`. */
  key: z.string(),
  id: z.object({ open_id: z.string().nullish() }),
  name: z.string().nullish(),
});
type Mention = z.infer<typeof mentionSchema>;

const eventSchema = z.object({
  sender: z.object({ sender_id: z.object({ open_id: id }), sender_type: z.literal('user') }),
  message: z.object({
    message_id: id,
    chat_id: id,
    chat_type: z.string(),
    /** Set in a topic. A plain reply has a root too, and no thread. */
    thread_id: id.optional().catch(undefined),
    root_id: id.optional().catch(undefined),
    message_type: z.string(),
    content: z.string(),
    mentions: z.array(mentionSchema).nullish(),
  }),
});

const elementSchema = z.object({
  tag: z.string(),
  text: z.string().nullish(),
  href: z.string().nullish(),
  language: z.string().nullish(),
  user_id: z.string().nullish(),
  user_name: z.string().nullish(),
});

const postSchema = z.object({ title: z.string().nullish(), content: z.array(z.array(elementSchema)) });

/** Reads an `im.message.receive_v1` event. What no person addressed to the bot gives nothing. */
export function readEvent(event: unknown, bot: string): ChatMessage | undefined {
  const { sender, message } = eventSchema.safeParse(event).data ?? {};
  if (!sender || !message) return undefined;

  const mentions = message.mentions ?? [];
  if (message.chat_type !== 'p2p' && !mentions.some((each) => each.id.open_id === bot)) return undefined;

  const nameOf = (mention: Mention): string => (mention.id.open_id === bot ? '' : `@${mention.name ?? ''}`);
  const text = textOf(message.message_type, message.content, mentions)?.replace(/@_user_\d+/g, (key) => {
    const mention = mentions.find((each) => each.key === key);
    return mention ? nameOf(mention) : key;
  });
  return {
    id: message.message_id,
    chat: message.chat_id,
    sender: sender.sender_id.open_id,
    text: text?.trim(),
    topic: message.thread_id
      ? [message.message_id, message.root_id].flatMap((each) => each ?? [])
      : undefined,
  };
}

function textOf(kind: string, json: string, mentions: Mention[]): string | undefined {
  let content: unknown;
  try {
    content = JSON.parse(json);
  } catch {
    return undefined;
  }
  if (kind === 'text') return z.object({ text: z.string() }).safeParse(content).data?.text;
  if (kind !== 'post') return undefined;

  // A post may be wrapped in its language: `{ "zh_cn": … }`.
  const candidates = [content, ...Object.values(content ?? {})];
  const post = candidates.map((each) => postSchema.safeParse(each).data).find(Boolean);
  const lines = post?.content.map((line) => line.map((element) => elementText(element, mentions)).join(''));
  return lines && [post?.title ?? '', ...lines].join('\n');
}

function elementText(element: z.infer<typeof elementSchema>, mentions: Mention[]): string {
  const { tag, href, language, user_id: user, user_name: name } = element;
  const text = element.text ?? '';

  switch (tag) {
    case 'a':
      return href && href !== text ? `[${text}](${href})` : text;
    case 'at':
      return mentions.find((each) => each.key === user || each.id.open_id === user)?.key ?? `@${name ?? ''}`;
    case 'code_block':
      return `\`\`\`${language?.toLowerCase() ?? ''}\n${text.trimEnd()}\n\`\`\``;
    case 'hr':
      return '---';
    // The model is told, so that it does not answer as if it had seen them.
    case 'img':
    case 'media':
      return '[an image or video that was left out]';
    default:
      return text;
  }
}
