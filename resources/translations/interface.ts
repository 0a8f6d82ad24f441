export const interfaceStrings = {} as const;
