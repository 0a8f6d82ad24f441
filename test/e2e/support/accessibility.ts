import type { Page } from '@playwright/test';
import axe from 'axe-core';

/** What axe calls serious or critical on the page as it is now. */
export async function seriousViolations(page: Page) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);

  const { violations } = await page.evaluate(async () => {
    // Text that is still fading in would be judged by a colour that it does not keep.
    for (const animation of document.getAnimations())
      if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
    return (globalThis as any).axe.run({
      resultTypes: ['violations'],
      preload: false,
    }) as Promise<axe.AxeResults>;
  });

  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
    );
}
