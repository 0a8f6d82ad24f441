import { setTimeout as delay } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { z } from 'zod';
import { hostOf } from '../../permissions/network';
import { ToolError, type ToolContext } from '../../tools/tool';
import { urlSchema, webAddress, offsetSchema } from '../web';
import { fileNamed } from './folder-pages';
import { firstLineOf } from './launch';
import type { Tab } from './tab';

/** How long an element gets to become ready for a click. */
const ELEMENT_TIMEOUT_MS = 5000;

/** A script gets a moment to react, and a page a few seconds for its pictures. */
const REACTION_MS = 200;
const LOAD_TIMEOUT_MS = 3000;

export const schema = z.object({
  action: z.enum(['open', 'snapshot', 'click', 'type', 'press', 'back', 'screenshot', 'evaluate', 'close']),
  url: urlSchema.optional().describe('For open: an address, or an HTML file of the folder'),
  hosts: z.array(urlSchema).max(10).optional().describe('For open: blocked hosts that the page needs'),
  ref: z
    .string()
    .regex(/^(f\d+)?e\d+$/, 'expected a ref from the snapshot, such as e12')
    .optional(),
  text: z
    .string()
    .max(100_000)
    .optional()
    .describe('For type: replaces what is in a field, or picks from a list'),
  submit: z.boolean().optional().describe('For type: press Enter afterwards'),
  key: z.string().min(1).max(50).optional().describe('For press, such as Enter, PageDown or Control+a'),
  script: z
    .string()
    .min(1)
    .max(100_000)
    .optional()
    .describe('For evaluate: JavaScript, whose last value is returned'),
  offset: offsetSchema,
  width: z.int().min(200).max(3840).optional().describe('Resizes the window'),
  height: z.int().min(200).max(3840).optional(),
});
export type Args = z.infer<typeof schema>;

const USES: Record<Args['action'], (keyof Args)[]> = {
  open: ['url', 'hosts', 'width', 'height'],
  snapshot: ['offset', 'width', 'height'],
  screenshot: ['width', 'height'],
  click: ['ref'],
  type: ['ref', 'text', 'submit'],
  press: ['key'],
  evaluate: ['script', 'width', 'height'],
  back: [],
  close: [],
};

/** `screenshot` with a `url` would show some other page. An empty value asks for nothing. */
export function refuseUnused({ action, ...rest }: Args): void {
  const uses: string[] = USES[action];
  const [unused] =
    Object.entries(rest).find(([name, value]) => !uses.includes(name) && value && String(value)) ?? [];
  if (unused)
    throw new ToolError(
      `Nothing was done: ${action} does not use ${unused}. It takes: ${uses.join(', ') || 'nothing'}.`,
    );
}

export function needed<Name extends keyof Args>(args: Args, name: Name): NonNullable<Args[Name]> {
  const value = args[name];
  if (value === undefined) throw new ToolError(`The ${args.action} action needs ${name}.`);
  return value;
}

/** Carries out an action that can move or change the page, and gives a script's value. */
export async function perform(
  tab: Tab,
  args: Args,
  context: ToolContext,
  signal: AbortSignal,
): Promise<string | undefined> {
  let value: string | undefined;

  if (args.action === 'open') await open(tab, args, context);
  else if (args.action === 'evaluate') value = await evaluate(tab, needed(args, 'script'));
  else if (args.action === 'back') await back(tab);
  else if (args.action === 'press') await tab.page.keyboard.press(needed(args, 'key'));
  else if (args.action === 'type') await type(await elementOf(tab, args), args);
  else await (await elementOf(tab, args)).click({ timeout: ELEMENT_TIMEOUT_MS, noWaitAfter: true });

  for (let wasLoading = true; wasLoading || tab.isLoading;) {
    if (await tab.hosts.refusedVisit()) return value;
    wasLoading = tab.isLoading;
    await delay(REACTION_MS, undefined, { signal });
  }

  // A page that never finishes loading can still be read.
  await tab.page.waitForLoadState('load', { timeout: LOAD_TIMEOUT_MS }).catch(() => {});
  return value;
}

async function open(tab: Tab, args: Args, context: ToolContext): Promise<void> {
  const given = needed(args, 'url');
  const file = fileNamed(given, context.workspace);
  const url = file ? await tab.folder.addressOf(file, context) : webAddress(given).href;

  for (const host of [...(file ? [] : [url]), ...(args.hosts ?? [])])
    await tab.hosts.request(hostOf(webAddress(host)));
  await (await tab.mainPage()).goto(url, { waitUntil: 'commit' });
}

/** A script that is a function is called. JSON would give `{}` for an element, a map or an error. */
async function evaluate({ page }: Tab, script: string): Promise<string> {
  try {
    const result = await page.evaluateHandle(script);
    return await result.evaluate(async (given: unknown) => {
      const value: unknown = typeof given === 'function' ? await (given as () => unknown)() : given;
      const readable = (_: string, part: unknown): unknown => {
        if (typeof part === 'number' && Number.isFinite(part)) return part;
        if (['number', 'bigint', 'function'].includes(typeof part) || part instanceof Error)
          return String(part);
        if (typeof part !== 'object' || part === null) return part;
        if ('outerHTML' in part) return part.outerHTML;
        return Symbol.iterator in part ? [...(part as Iterable<unknown>)] : part;
      };
      return JSON.stringify(value, readable) ?? 'undefined';
    });
  } catch (error) {
    const cause = firstLineOf(error);
    const hint = /Illegal return|await is only/.test(cause) ? ' Put it in a function: async () => { … }' : '';
    throw new ToolError(`The script failed: ${cause}${hint}`);
  }
}

async function back(tab: Tab): Promise<void> {
  const { page } = tab;
  const from = page.url();
  await page.goBack({ waitUntil: 'commit' });
  if (page.url() === from && page.context().pages().length > 1) await page.close();
}

async function type(element: Locator, args: Args): Promise<void> {
  const text = needed(args, 'text');
  const options = { timeout: ELEMENT_TIMEOUT_MS };
  const isList = await element.evaluate(
    (node: { tagName: string }) => node.tagName === 'SELECT',
    undefined,
    options,
  );

  if (isList) await element.selectOption(text, options);
  else await element.fill(text, options);
  if (args.submit) await element.page().keyboard.press('Enter');
}

async function elementOf(tab: Tab, args: Args): Promise<Locator> {
  const ref = needed(args, 'ref');
  const element = tab.page.locator(`aria-ref=${ref}`);
  if ((await element.count().catch(() => 0)) > 0) return element;
  throw new ToolError(`The page has no ${ref} now. Take a snapshot, and use a ref from that.`);
}
