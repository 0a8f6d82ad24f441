/** A message's text, with the files that were attached to it in one session named as they are in its fork. */
export function withAttachmentsIn(text: string, source: string, fork: string): string {
  return ['/', '\\'].reduce(
    (moved, slash) =>
      moved.replaceAll(`${source}${slash}attachments${slash}`, `${fork}${slash}attachments${slash}`),
    text,
  );
}
