export const webStrings = {} as const;
