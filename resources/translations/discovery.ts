export const discoveryStrings = {} as const;
