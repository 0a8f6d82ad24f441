export const permissionStrings = {} as const;
