export const subagentStrings = {} as const;
