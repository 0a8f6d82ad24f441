import { parseBash, type Syntax } from './parser';
import { isSound } from './soundness';

/** Text that the parser is shown in another form, and the kind of node that it must then turn up in. */
interface Mask {
  start: number;
  text: string;
  within: RegExp;
}

const OPENING = /(?<!<)<<-? *(['"]?)([\w.-]+)\1( +2>&1(?= *\|))?/g;

/** A line with more is left as the parser reads it. */
const MAX_HEREDOCS = 50;
const MAX_SPOTS = 50;

/**
 * The grammar trips over everyday here-documents: after a lone `-`, before `2>&1 |`, and on some
 * rows of the body. This parses a script with those spots masked, and gives the tree only if it is
 * sound for the real text and each mask lay where it was thought to.
 */
export async function parseAroundHeredocs(script: string): Promise<Syntax | undefined> {
  const openings = [...script.matchAll(OPENING)];
  if (openings.length === 0 || openings.length > MAX_HEREDOCS) return undefined;

  const masks: Mask[] = [];
  let shown = script;
  for (const opening of openings) {
    // What only looks like an opening, in the body of another, is masked by now.
    if (shown[opening.index] !== '<') continue;
    for (const mask of masksFor(opening, script)) {
      masks.push(mask);
      shown = shown.slice(0, mask.start) + mask.text + shown.slice(mask.start + mask.text.length);
    }
  }

  const tree = await parseBash(script, shown);
  const isPlaced = (mask: Mask): boolean => mask.within.test(nodeAround(tree, mask).type);
  return masks.every(isPlaced) && isSound(tree, script) ? tree : undefined;
}

function masksFor(opening: RegExpExecArray, script: string): Mask[] {
  const [whole, quote, delimiter = '', merge] = opening;
  const end = opening.index + whole.length;
  const masks: Mask[] = [];

  if (script.endsWith(' - ', opening.index))
    masks.push({ start: opening.index - 2, text: '_', within: /^word$/ });
  if (merge)
    masks.push({ start: end - merge.length, text: ' '.repeat(merge.length), within: /^heredoc_redirect$/ });

  const start = script.indexOf('\n', end) + 1;
  const rest = script.slice(start);
  const length = rest.search(new RegExp(`^\\t*${delimiter.replaceAll('.', '\\.')}$`, 'm'));
  if (start === 0 || length <= 1) return masks;

  // Where the body is expanded, the parser only misses an expansion that follows indentation.
  const spots = [...rest.slice(0, length - 1).matchAll(quote ? /[^]+/g : /^[ \t]+(?=\$)/gm)];
  for (const { index, 0: text } of spots.slice(0, MAX_SPOTS))
    masks.push({ start: start + index, text: '_'.repeat(text.length), within: /^heredoc_(body|content)$/ });
  return masks;
}

function nodeAround(node: Syntax, mask: Mask): Syntax {
  const inner = node.children.find(
    ({ start, end }) => start <= mask.start && mask.start + mask.text.length <= end,
  );
  return inner ? nodeAround(inner, mask) : node;
}
