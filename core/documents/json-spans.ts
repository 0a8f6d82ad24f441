import type { Span } from '../workspace/exact-edit';

/** Where each item of an array lies, or each key and value of an object in turn. `json` must be valid. */
export function childSpans(json: string, opening: number): Span[] {
  const marks = /["[\]{},:]/g;
  const spans: Span[] = [];
  let depth = 0;
  let from = opening + 1;

  const add = (to: number): void => {
    const text = json.slice(from, to);
    const start = to - text.trimStart().length;
    if (start < to) spans.push({ start, end: from + text.trimEnd().length });
    from = to + 1;
  };

  marks.lastIndex = from;
  for (let mark = marks.exec(json); mark; mark = marks.exec(json)) {
    if (mark[0] === '"') marks.lastIndex = endOfString(json, mark.index);
    else if ('[{'.includes(mark[0])) depth++;
    else {
      if (depth === 0) add(mark.index);
      if (']}'.includes(mark[0]) && --depth < 0) break;
    }
  }
  return spans;
}

/** Where the value of an object's member lies. As in `JSON.parse`, the last of that name counts. */
export function memberSpan(json: string, opening: number, name: string): Span | undefined {
  const spans = childSpans(json, opening);
  const key = spans.findLastIndex(
    ({ start, end }, index) => index % 2 === 0 && JSON.parse(json.slice(start, end)) === name,
  );
  return key === -1 ? undefined : spans[key + 1];
}

function endOfString(json: string, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at + 1;
}
