export const tuiStrings = {} as const;
