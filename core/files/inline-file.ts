/** The bytes of a file that the bundler has inlined as a `data:` address, as `?url&inline` asks. */
export function inlinedBytes(address: string): Buffer<ArrayBuffer> {
  return Buffer.from(address.slice(address.indexOf(',') + 1), 'base64');
}
