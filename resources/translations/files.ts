export const fileStrings = {} as const;
