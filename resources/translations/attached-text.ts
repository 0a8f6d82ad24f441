import { splitPageData } from './page-data';

/** A message names each attached file on a line of its own, by the path at which the session keeps it. */
const ATTACHED = /\n{0,2}^@"?.*[\\/]attachments[\\/]([\da-f]{12})[\\/]([^\\/"\n]+)"?$/gm;

export interface AttachedFile {
  /** The folder that holds it among the session's attachments. */
  hash: string;
  name: string;
}

/** A message as its writer knows it: the words, and the files that came with them. */
export function splitAttached(message: string): { text: string; files: AttachedFile[] } {
  const files = [...message.matchAll(ATTACHED)].map(([, hash = '', name = '']) => ({ hash, name }));
  return { text: files.length > 0 ? message.replace(ATTACHED, '') : message, files };
}

/** For where there is only room for text: each file is called by its name. */
export function withFileNames(message: string): string {
  const { text, files } = splitAttached(splitPageData(message).text);
  return [text, ...files.map(({ name }) => `[${name}]`)].filter(Boolean).join(' ');
}
