import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { UserError } from '../../../core/errors/user-error';
import { MAX_TITLE } from '../../../core/session/session-state';
import { mentionOf } from '../../../core/workspace/mention';
import { fenced } from './markdown';

const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/i;

/** `data` is base64. */
type Upload = Record<'name' | 'data', string>;

export interface Message {
  text: string;
  images: Upload[];
  files: Upload[];
}

/** A resource is named where it stands in the sentence. The text that came with it follows the whole. */
export function messageOf(blocks: ContentBlock[]): Message {
  const message: Message = { text: '', images: [], files: [] };
  const quoted: string[] = [];

  const write = (words: string): void => {
    const needsGap = message.text.slice(-1).trim() !== '' && words.charAt(0).trim() !== '';
    message.text += needsGap ? ` ${words}` : words;
  };

  for (const block of blocks) {
    switch (block.type) {
      case 'text':
        write(block.text);
        break;
      case 'resource_link':
        write(referenceTo(block.uri));
        break;
      case 'image':
        message.images.push(upload(block.uri ?? 'image', block.data));
        break;
      case 'audio':
        throw new UserError('acp.noAudio');
      case 'resource': {
        const { resource } = block;
        if ('text' in resource) {
          write(referenceTo(resource.uri));
          quoted.push(`${referenceTo(resource.uri)}:\n${fenced(resource.text)}`);
        } else {
          const list = IMAGE_TYPE.test(resource.mimeType ?? '') ? message.images : message.files;
          list.push(upload(resource.uri, resource.blob));
        }
      }
    }
  }
  return { ...message, text: [message.text, ...quoted].join('\n\n') };
}

/** A file is mentioned as in the app, so reading it is still up to the gate. A fragment names a selection's lines. */
function referenceTo(uri: string): string {
  const path = pathOf(uri);
  if (path === undefined) return uri;

  const { hash } = new URL(uri);
  return hash ? `${mentionOf(path)} (${hash.slice(1)})` : mentionOf(path);
}

function upload(uri: string, data: string): Upload {
  return { name: basename(pathOf(uri) ?? uri).slice(-MAX_TITLE), data };
}

function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    // It is another scheme's, or another machine's.
    return undefined;
  }
}
