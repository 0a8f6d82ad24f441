export const memoryStrings = {} as const;
