import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';

/** How the app looks and asks. A value that this version does not know falls back to the default. */
export const preferencesSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  language: z.enum(['system', 'en', 'zh']).catch('system'),
  approvals: z.enum(['dialog', 'card']).catch('dialog'),
  /** In percent. */
  textSize: z.int().min(80).max(150).catch(100),
  showsTips: z.boolean().catch(true),
  /** The tips that were dismissed, or whose feature has been used. */
  spentTips: z.array(z.string().max(100)).max(200).catch([]),
});
export type Preferences = z.infer<typeof preferencesSchema>;

const { theme, language, approvals, textSize, showsTips, spentTips } = preferencesSchema.shape;

/** A window sends only what the user changed, as its copy of the rest may be a moment old. */
export const preferenceChangesSchema = z
  .object({
    theme: theme.unwrap(),
    language: language.unwrap(),
    approvals: approvals.unwrap(),
    textSize: textSize.unwrap(),
    showsTips: showsTips.unwrap(),
    spentTips: spentTips.unwrap(),
  })
  .partial();

export interface PreferenceStore {
  get(): Promise<Preferences>;
  set(changes: Partial<Preferences>): Promise<void>;
}

/** For hosts with no store of their own. */
export function filePreferenceStore(home: string): PreferenceStore {
  const store = new JsonStore(join(home, 'preferences.json'), preferencesSchema);
  return {
    get: () => store.read(),
    set: (changes) => store.update((stored) => Object.assign(stored, changes)),
  };
}
