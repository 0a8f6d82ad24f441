export const desktopStrings = {} as const;
