export const acpStrings = {} as const;
