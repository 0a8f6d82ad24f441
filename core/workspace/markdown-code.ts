/** Markdown without its fenced blocks. One that is never closed runs to the end. */
export function withoutFences(markdown: string): string {
  let open: string | undefined;

  const isProse = (line: string): boolean => {
    const fence = /^\s*(`{3,}(?![^`]*`)|~{3,})/.exec(line)?.[1];
    if (open === undefined) {
      open = fence;
      return fence === undefined;
    }
    if (fence?.startsWith(open)) open = undefined;
    return false;
  };
  return markdown.split('\n').filter(isProse).join('\n');
}

/** Also without its inline code. */
export function withoutCode(markdown: string): string {
  return withoutFences(markdown).replace(/`[^`\n]*`/g, '…');
}
