import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';

/** How the app looks and asks. A value that this version does not know falls back to the default. */
export const preferencesSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  language: z.enum(['system', 'en', 'zh']).catch('system'),
  approvals: z.enum(['dialog', 'card']).catch('dialog'),
});
export type Preferences = z.infer<typeof preferencesSchema>;

export interface PreferenceStore {
  get(): Promise<Preferences>;
  set(preferences: Preferences): Promise<void>;
}

/** For hosts with no store of their own. */
export function filePreferenceStore(home: string): PreferenceStore {
  const store = new JsonStore(join(home, 'preferences.json'), preferencesSchema);
  return {
    get: () => store.read(),
    set: (preferences) => store.update((stored) => Object.assign(stored, preferences)),
  };
}
