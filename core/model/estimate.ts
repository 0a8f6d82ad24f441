import type { Block, Message, ModelRequest, ToolSpec } from './protocol';

/** Tokenizers give about four ASCII characters a token, and about one token to a Chinese character. */
const ASCII_PER_TOKEN = 4;

/** What a full-size image costs with the large vendors. */
const IMAGE_TOKENS = 1600;
const MESSAGE_TOKENS = 4;

/** With its id and its framing, which are most of a short one. */
const CALL_TOKENS = 12;

/** No tokenizer is this thrifty. Such a count is made up, or is of a prompt that the server has truncated. */
const MIN_SCALE = 0.4;

/** Messages and tool lists never change, and each is measured at every step. */
const sizes = new WeakMap<Message | ToolSpec[], number>();

/** How many tokens a provider counts for each that we estimate. */
export function believedScale(counted: number, estimated: number): number {
  const scale = counted / estimated;
  return Number.isFinite(scale) && scale >= MIN_SCALE ? scale : 1;
}

export function estimateText(text: string): number {
  // A CJK character takes two more bytes than it has code units, and ASCII none.
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / ASCII_PER_TOKEN + wide);
}

export function estimateBlocks(blocks: Block[]): number {
  return blocks.reduce(
    (sum, block) =>
      sum +
      (block.type === 'call'
        ? CALL_TOKENS + estimateText(block.name + block.arguments)
        : estimateText(block.text)),
    0,
  );
}

export function estimateRequest({ system, tools, messages }: ModelRequest): number {
  const fixed = estimateText(system) + estimateTools(tools);
  return messages.reduce((sum, message) => sum + estimateMessage(message), fixed);
}

export function estimateTools(tools: ToolSpec[]): number {
  return sizes.get(tools) ?? keep(tools, estimateText(JSON.stringify(tools)));
}

export function estimateMessage(message: Message): number {
  return sizes.get(message) ?? keep(message, MESSAGE_TOKENS + estimateContent(message));
}

function keep(measured: Message | ToolSpec[], size: number): number {
  sizes.set(measured, size);
  return size;
}

function estimateContent(message: Message): number {
  switch (message.role) {
    case 'user':
      return estimateText(message.text) + (message.images?.length ?? 0) * IMAGE_TOKENS;
    case 'assistant':
      return estimateBlocks(message.blocks.filter((block) => block.type !== 'reasoning'));
    case 'tool':
      return estimateText(message.output) + (message.images?.length ?? 0) * IMAGE_TOKENS;
  }
}
