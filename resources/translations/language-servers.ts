export const languageServerStrings = {} as const;
