export const mcpStrings = {} as const;
