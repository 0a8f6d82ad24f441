export const remoteStrings = {} as const;
