import { expect, type Locator, type Page } from '@playwright/test';

/** The workflow editor as a user sees it. A port is written `node.port`. */
export function editorOn(page: Page) {
  const canvas = page.locator('.flow-canvas');
  const node = (id: string) => canvas.locator(`.react-flow__node[data-id="${id}"]`);
  const port = (name: string, side: 'source' | 'target') =>
    node(name.split('.')[0]).locator(`.${side}[data-handleid="${name.split('.')[1]}"]`);
  const edge = (from: string, to: string) => canvas.locator(`.react-flow__edge[data-id="${from} → ${to}"]`);

  const middleOf = async (locator: Locator): Promise<[number, number]> => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const drag = async (from: Locator, to: Locator | [number, number]) => {
    await from.hover();
    const [x, y] = Array.isArray(to) ? to : await middleOf(to);
    await page.mouse.down();
    await page.mouse.move(x, y, { steps: 3 });
    await page.mouse.move(x, y);
    await page.mouse.up();
  };

  return {
    canvas,
    node,
    port,
    edge,
    drag,
    form: page.locator('.flow-form'),
    flaws: page.locator('.flow-flaws'),
    run: page.locator('.flow-run'),
    button: (name: string) => page.locator('main').getByRole('button', { name, exact: true }),
    select: (id: string) => node(id).locator('.flow-node-names').click(),

    /** A point that is so far from the canvas's top left. */
    point: async (right: number, down: number): Promise<[number, number]> => {
      const { x, y } = await canvas.boundingBox();
      return [x + right, y + down];
    },

    connect: async (from: string, to: string) => {
      await drag(port(from, 'source'), port(to, 'target'));
      await expect(edge(from, to)).toBeAttached();
    },
  };
}
