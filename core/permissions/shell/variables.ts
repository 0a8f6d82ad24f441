import { literally } from '../rules';
import type { Syntax } from './parser';
import { known, report, type Scope, type Word } from './scope';
import { valueOf } from './words';

/** Set for one command, these change how its output looks and nothing else. */
const COSMETIC = /^((LC_[A-Z]+|LANG|LANGUAGE|TZ|NO_COLOR|COLUMNS|TERM)=[\w./+-]*|(GIT_)?PAGER=(cat)?)$/;

export function isCosmetic({ text, isKnown }: Word): boolean {
  return isKnown && COSMETIC.test(text);
}

/** The shell and the programs that it starts take their settings from names in capitals, and from a few others. */
export function isOwnVariable(name: string): boolean {
  return (
    /^(\w*[a-z]\w*|[A-Z]|FILES?|DIR|SRC|ROOT|OUT|LOG|PATTERN)$/.test(name) &&
    !/proxy$|^npm_|^histchars$|^auto_resume$|^__cairn/i.test(name)
  );
}

/** Follows an assignment, and gives it as one word. */
export async function assign(node: Syntax, scope: Scope): Promise<Word> {
  const [target, operator] = node.children;
  const given = node.children.find(({ field }) => field === 'value');
  const value = given ? await valueOf(given, scope) : known('');
  const name = target?.text ?? '';

  // An index is arithmetic, which can hold a command.
  if (target && target.type !== 'variable_name') await valueOf(target, scope);
  scope.variables.set(name, { ...value, isKnown: value.isKnown && operator?.type === '=' });
  return { ...value, text: `${name}=${value.text}` };
}

/** A variable that is set for the rest of the line, and if it is exported, for later commands. */
export function reportAssignment({ text }: Word, scope: Scope, ifHarmless?: 'quietly'): void {
  const name = text.slice(0, text.indexOf('='));
  const isReadOnly = isOwnVariable(name);
  if (isReadOnly && ifHarmless) return;

  const suggestion = text.includes('\n') ? undefined : literally(text);
  report(scope, { kind: 'command', target: text, isReadOnly, isIncidental: scope.isWrapped, suggestion });
}
