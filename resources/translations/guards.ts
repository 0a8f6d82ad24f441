export const guardStrings = {} as const;
