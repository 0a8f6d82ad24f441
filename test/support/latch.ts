/** A promise that the test settles, to hold a stream or a tool at one point. */
export function latch<T = void>() {
  let open: (value: T) => void;
  const opened = new Promise<T>((resolve) => (open = resolve));
  return { opened, open };
}
