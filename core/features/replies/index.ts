export type { NamedFile } from './named-files';
export { ReplyHtml } from './reply-html';
