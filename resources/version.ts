/** The engine cannot import package.json. A test keeps the two the same. */
export const version = '0.1.0';
