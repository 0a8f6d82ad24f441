export const commandStrings = {} as const;
