export const shellStrings = {} as const;
