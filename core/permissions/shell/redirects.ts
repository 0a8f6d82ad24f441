import type { Syntax } from './parser';
import { touchPath } from './paths';
import { known, type Scope } from './scope';
import { isLiteralHeredoc } from './soundness';
import { valueOf, wordsOf } from './words';

export function isRedirect({ type }: Syntax): boolean {
  return type.endsWith('_redirect');
}

/** The parser takes the words after a redirect for more targets. To bash they are the command's arguments. */
export function strayArguments({ children }: Syntax): Syntax[] {
  const targets = children.filter(({ field }) => field === 'destination');
  const closes = children.some(({ type }) => type.endsWith('&-'));

  return [
    ...targets.slice(closes ? 0 : 1),
    ...children.filter(({ field }) => field === 'argument'),
    ...children.filter(isRedirect).flatMap(strayArguments),
  ];
}

/** Reports the file that a redirect reads or writes, and sets the command's input. */
export async function redirect(node: Syntax, scope: Scope): Promise<void> {
  const { type, children } = node;
  if (type !== 'file_redirect') return inlineInput(node, scope);

  const operator = children.find(({ isNamed }) => !isNamed)?.type ?? '';
  const target = children.find(({ field }) => field === 'destination');
  if (!target || operator.endsWith('&-')) return;

  for (const word of await wordsOf(target, scope)) {
    const copiesDescriptor = operator.endsWith('&') && word.isKnown && /^(\d+-?|-)$/.test(word.text);
    if (copiesDescriptor) continue;

    if (operator.startsWith('<')) scope.input = { isDownloaded: word.isDownloaded };
    await touchPath(
      word,
      scope,
      operator.startsWith('<') ? { use: 'read' } : { use: operator.endsWith('>>') ? 'write' : 'replace' },
    );
  }
}

async function inlineInput(node: Syntax, scope: Scope): Promise<void> {
  for (const inner of node.children.filter(isRedirect)) await redirect(inner, scope);

  const body =
    node.type === 'heredoc_redirect'
      ? node.children.find(({ type }) => type === 'heredoc_body')
      : node.children.at(-1);
  const text = !body || isLiteralHeredoc(node) ? known(body?.text ?? '') : await valueOf(body, scope);

  // Only what goes to the standard input is what `cat` prints, and `<<-` takes tabs away.
  const isExact = node.children[0]?.type === '<<' || node.children[0]?.type === '<<<';
  scope.input = { text: { ...text, isKnown: text.isKnown && isExact }, isDownloaded: text.isDownloaded };
}
