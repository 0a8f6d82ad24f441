export const terminalStrings = {} as const;
