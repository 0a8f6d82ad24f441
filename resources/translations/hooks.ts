export const hookStrings = {} as const;
