export const desktopToolStrings = {} as const;
