/** What a family of models was trained on, whichever endpoint serves it. */
export interface Profile {
  /** Listed in place of the usual tools that they replace. */
  tools: string[];
}

/** The first row that fits a model's name counts. */
const PROFILES: (Profile & { model: RegExp })[] = [
  { model: /gpt-?([4-9]|oss)|codex|(^|\/)o[134](-|$)/, tools: ['apply_patch'] },
];

export function profileOf(name: string): Profile {
  return PROFILES.find(({ model }) => model.test(name.toLowerCase())) ?? { tools: [] };
}
