import type {
  BlobResourceContents,
  CallToolResult,
  ContentBlock,
  TextResourceContents,
} from '@modelcontextprotocol/client';
import { isDeepStrictEqual } from 'node:util';
import { errorText } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import type { Image } from '../../model/protocol';
import { storeImages } from '../../session/images';
import type { Session } from '../../session/session';
import type { ToolResult } from '../../tools/tool';

const MAX_IMAGES = 10;

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript)\b/;

/** What a server answered, for the model: text as it is, images to look at, and a line about anything else. */
export async function resultOf(
  { content, structuredContent, isError }: CallToolResult,
  session: Session,
  hide: (text: string) => string,
): Promise<ToolResult> {
  const parts: string[] = [];
  const images: Image[] = [];

  for (const block of content) {
    const data = images.length < MAX_IMAGES ? imageIn(block) : undefined;
    if (data === undefined) {
      parts.push(describeBlock(block));
      continue;
    }

    const name = `image ${images.length + 1}`;
    try {
      images.push(...(await storeImages(session, [{ name, bytes: Buffer.from(data, 'base64') }])));
      parts.push(`[${name}]`);
    } catch (error) {
      parts.push(`[An image that could not be read: ${errorText(error)}]`);
    }
  }

  // Most servers send the same data twice, as the protocol advises.
  if (structuredContent !== undefined && !parts.some((text) => repeats(text, structuredContent)))
    parts.push(JSON.stringify(structuredContent));

  const output =
    hide(parts.join('\n')) || (isError ? 'The tool failed, and gave no reason.' : 'The tool gave no output.');
  const structured = structuredContent && parseJson(hide(JSON.stringify(structuredContent)));
  return { output, isError, images: images.length > 0 ? images : undefined, data: structured };
}

export function describeBlock(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return `[Not shown: ${block.type}, ${block.mimeType}, ${sizeOf(block.data)}]`;
    case 'resource_link':
      return `[Link to a resource] ${describeResource(block)}`;
    case 'resource':
      return describeContents(block.resource);
  }
}

export function describeResource(resource: {
  uri: string;
  name: string;
  mimeType?: string;
  description?: string;
}): string {
  const { uri, name, mimeType, description } = resource;
  return `${uri} (${[name, mimeType].filter(Boolean).join(', ')})${description ? `: ${description}` : ''}`;
}

function describeContents(contents: TextResourceContents | BlobResourceContents): string {
  const { uri, mimeType = 'binary data' } = contents;
  if ('text' in contents) return `[Resource ${uri}]\n${contents.text}`;
  if (TEXT_TYPE.test(mimeType))
    return `[Resource ${uri}]\n${Buffer.from(contents.blob, 'base64').toString()}`;
  return `[Not shown: resource ${uri}, ${mimeType}, ${sizeOf(contents.blob)}]`;
}

function imageIn(block: ContentBlock): string | undefined {
  if (block.type === 'image') return block.data;
  if (block.type !== 'resource' || !('blob' in block.resource)) return undefined;

  const { mimeType = '', blob } = block.resource;
  return mimeType.startsWith('image/') && !TEXT_TYPE.test(mimeType) ? blob : undefined;
}

/** The text is the data as JSON, or the one value that the data wraps. */
function repeats(text: string, data: unknown): boolean {
  const values: unknown[] = typeof data === 'object' && data !== null ? Object.values(data) : [];
  const forms = [data, ...(values.length === 1 ? values : [])];
  const parsed = parseJson(text);
  return forms.some((form) => form === text || isDeepStrictEqual(form, parsed));
}

function sizeOf(base64: string): string {
  return `${Buffer.byteLength(base64, 'base64')} bytes`;
}
