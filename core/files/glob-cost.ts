/** Matching backtracks, so each star multiplies its cost, and it cannot be interrupted. */
export const MAX_STARS_IN_NAME = 4;
export const MAX_STARS = 10;

/** Whether matching a glob could hold up the process. Each choice in braces, as in `{*.ts,*.tsx}`, is tried alone. */
export function isCostlyGlob(glob: string): boolean {
  const starsIn = (text: string): number => text.match(/\*+/g)?.length ?? 0;
  const worstChoice = (_: string, choices: string): string =>
    choices.split(',').reduce((worst, choice) => (starsIn(choice) > starsIn(worst) ? choice : worst));

  const worst = glob.replace(/\\[^]/g, '_').replace(/\{([^{}]*)\}/g, worstChoice);
  return starsIn(worst) > MAX_STARS || worst.split('/').some((name) => starsIn(name) > MAX_STARS_IN_NAME);
}
