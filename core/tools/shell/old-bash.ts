import { parseAroundHeredocs } from '../../permissions/shell/heredocs';
import { parseBash, type Syntax } from '../../permissions/shell/parser';
import { isSound } from '../../permissions/shell/soundness';
import type { ScriptParts } from './script';

/**
 * Bash 3.2, which macOS has, finds the end of `$(…)` by counting quotes and brackets, even those in a here-document.
 * So an apostrophe in a commit message is a syntax error. This moves the inside of each such substitution to a variable,
 * for `eval` to read as a script of its own in the same subshell. A line that the parser is unsure of stays as it is.
 */
export async function forOldBash(line: string): Promise<Pick<ScriptParts, 'line' | 'pieces'>> {
  const parsed = await parseBash(line);
  const tree = isSound(parsed, line) ? parsed : await parseAroundHeredocs(line);
  const pieces: Record<string, string> = {};
  if (!tree) return { line };

  const rewrite = (node: Syntax): string => {
    let [text, from] = ['', node.start];
    for (const child of node.children) {
      text += line.slice(from, child.start) + rewrite(child);
      from = child.end;
    }
    text += line.slice(from, node.end);

    const isSubstitution = /^(command|process)_substitution$/.test(node.type) && /^[$<>]\(/.test(text);
    if (!isSubstitution || !holdsHeredoc(node)) return text;

    const name = `__cairn_piece${Object.keys(pieces).length}`;
    pieces[name] = text.slice(2, -1);
    return `${text.slice(0, 2)}eval "$${name}")`;
  };
  return { line: rewrite(tree), pieces };
}

function holdsHeredoc({ type, children }: Syntax): boolean {
  return type === 'heredoc_redirect' || children.some(holdsHeredoc);
}
