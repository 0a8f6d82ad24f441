import type { Block, Message, ModelRequest } from './protocol';

/** Tokenizers give about four ASCII characters a token, and about one token to a Chinese character. */
const ASCII_PER_TOKEN = 4;

/** What a full-size image costs with the large vendors. */
const IMAGE_TOKENS = 1600;
const MESSAGE_TOKENS = 4;

function estimateText(text: string): number {
  // A CJK character takes two more bytes than it has code units, and ASCII none.
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / ASCII_PER_TOKEN + wide);
}

export function estimateBlocks(blocks: Block[]): number {
  return blocks.reduce(
    (sum, block) => sum + estimateText(block.type === 'call' ? block.name + block.arguments : block.text),
    0,
  );
}

export function estimateRequest({ system, tools, messages }: ModelRequest): number {
  const fixed = estimateText(system + JSON.stringify(tools));
  return messages.reduce((sum, message) => sum + MESSAGE_TOKENS + estimateMessage(message), fixed);
}

function estimateMessage(message: Message): number {
  switch (message.role) {
    case 'user':
      return estimateText(message.text) + (message.images?.length ?? 0) * IMAGE_TOKENS;
    case 'assistant':
      return estimateBlocks(message.blocks.filter((block) => block.type !== 'reasoning'));
    case 'tool':
      return estimateText(message.output) + (message.images?.length ?? 0) * IMAGE_TOKENS;
  }
}
