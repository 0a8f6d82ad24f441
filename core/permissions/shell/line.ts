import { phrase } from '../../../resources/translations';
import type { CommandEffect, Touch } from '../effects';
import type { Policy } from '../policy';
import { reportMixedLine } from './git-in-sandbox';
import { looksLikeForkBomb } from './hard-blocks';
import { parseAroundHeredocs } from './heredocs';
import { areIndependent } from './moves';
import { parseBash } from './parser';
import { touchPath } from './paths';
import { known, raise, report, type Analysis, type Scope } from './scope';
import { isSound } from './soundness';
import { walk } from './statements';

/** Roughly the words and statements that one line may come to, with its loops unrolled. */
const BUDGET = 30_000;

/** What a script inside the line costs, so that nesting ends too. */
const SCRIPT_COST = 300;

/** Keeps the search through a long line linear. No rule spells out more words than this. */
const MAX_RULE_WORDS = 64;

/** Everything that a command line would touch, part by part. It reads folders, and runs nothing. */
export async function analyseLine(
  { line, cwd, isCwdChosen, dialect, leavesSandbox }: CommandEffect,
  policy: Policy,
): Promise<Touch[]> {
  const analysis: Analysis = {
    policy,
    touches: [],
    downloads: 0,
    budget: BUDGET,
    landings: [],
    walk,
    walkText,
  };
  const scope: Scope = {
    analysis,
    folders: [cwd],
    variables: new Map(),
    input: {},
    part: line,
    isWrapped: false,
  };

  // A line in another dialect is still read as bash, because that can only find more to refuse.
  if (dialect !== 'bash') refuseToGuess(line, scope, 'reason.dialect');
  if (leavesSandbox && policy.isSandboxed) raise(scope, 'unconfinable', phrase('reason.leavesSandbox'));

  if (isCwdChosen) await touchPath(known(cwd), scope, { use: 'list' });
  await walkText(line, { ...scope });
  if (analysis.budget <= 0) refuseToGuess(line, scope, 'reason.unparsed');
  if (!analysis.hasUntrustedGit) await reportMixedLine(scope);

  if (analysis.hasStaleGlob || !(await areIndependent(analysis.touches)))
    for (const touch of analysis.touches) if (touch.kind === 'command') touch.moves = undefined;
  return [...new Map(analysis.touches.map((touch) => [JSON.stringify(touch), touch])).values()];
}

async function walkText(script: string, scope: Scope): Promise<void> {
  if ((scope.analysis.budget -= SCRIPT_COST) <= 0) return;
  const tree = await parseBash(script);
  const sound = isSound(tree, script) ? tree : await parseAroundHeredocs(script);

  if (!sound) {
    refuseToGuess(script, scope, 'reason.unparsed');
    if (looksLikeForkBomb(script)) raise(scope, 'blocked', phrase('reason.forkBomb'));

    // Hard blocks must hold here too, so the line is also read without what usually confuses the parser.
    const simpler = script
      .replaceAll('\\\n', '')
      .replace(/\\?`|\r/g, '\n')
      .replace(/(?<![^\s;&|(])\{([^\s{}]+)\}/g, (_, list: string) => list.replaceAll(',', ' '));
    if (simpler !== script) await walkText(simpler, { ...scope, isWrapped: true });
  }
  await walk(sound ?? tree, scope);
}

/** What we cannot read asks, and a deny rule holds against any run of its words. */
function refuseToGuess(script: string, scope: Scope, key: 'reason.dialect' | 'reason.unparsed'): void {
  const spellings = script
    .replace(/["'\\]/g, '')
    .split(/[;&|<>()`$\n\r]/)
    .flatMap((piece) => {
      const words = piece.trim().split(/\s+/);
      return words.map((word, index) =>
        [word.replace(/^.*\//, ''), ...words.slice(index + 1, index + MAX_RULE_WORDS)].join(' '),
      );
    });
  report(scope, {
    kind: 'command',
    target: script,
    spellings,
    concern: { level: 'risky', reason: phrase(key) },
  });
}
