export const pluginStrings = {} as const;
