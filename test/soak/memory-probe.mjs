// Loaded into the server before its own code. It answers each message with the memory in use after a collection.
import { setTimeout as delay } from 'node:timers/promises';
import { writeHeapSnapshot } from 'node:v8';

process.on('message', async ({ snapshot }) => {
  // What a finalizer lets go of is freed only by the next collection.
  globalThis.gc();
  await delay(20);
  globalThis.gc();

  const usage = process.memoryUsage();
  if (snapshot) writeHeapSnapshot(snapshot);
  process.send(usage);
});
process.channel.unref();
