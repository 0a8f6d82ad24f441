import { loadYoga, type Yoga } from 'yoga-layout/load';

let yoga: Yoga | undefined;

/**
 * The bundle gives Ink this in place of `yoga-layout`, which awaits as it loads and so cannot be CommonJS.
 * @public
 */
export { yoga as default };

/** Must be done before Ink draws. */
export async function loadLayout(): Promise<void> {
  yoga ??= await loadYoga();
}
