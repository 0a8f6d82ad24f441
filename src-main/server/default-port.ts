/** A browser keeps drafts by origin, so the same port each time brings them back. */
export const DEFAULT_PORT = 7433;
