export const apiStrings = {} as const;
