// What a plugin's worker runs. It is handed to Node as text, so it needs no file in a bundle or an archive.

const [, main, mark, maxMegabytes] = process.argv;
const write = process.stdout.write.bind(process.stdout);
const running = new Map();

// The mark sets our lines apart from whatever the plugin, or a program that it starts, may print.
const send = (message) => write(`\n${mark}${JSON.stringify(message)}\n`);

// It would turn an Electron app that the plugin starts into plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;

// Node's own limit covers the heap, and not buffers.
setInterval(() => {
  if (process.memoryUsage().arrayBuffers > maxMegabytes * 2 ** 20) throw new Error('Buffers out of memory');
}, 1000).unref();

// Nothing catches a failure here, because only Node's own report names the line of a syntax error.
const loaded = await import(main);
const plugin = loaded.default ?? loaded;

const METHODS = {
  describe: () => ({
    tools: Object.entries(plugin.tools ?? {}).map(([name, tool]) => ({
      name,
      description: tool?.description,
      parameters: tool?.parameters,
      timeoutSeconds: tool?.timeoutSeconds,
      run: typeof tool?.run,
    })),
    routes: typeof plugin.route === 'function',
  }),

  async run({ name, args }, context) {
    const result = await plugin.tools[name].run(args, context);
    if (!Array.isArray(result?.images)) return result;

    const encode = (data) => (data instanceof Uint8Array ? Buffer.from(data).toString('base64') : data);
    return { ...result, images: result.images.map((image) => ({ ...image, data: encode(image?.data) })) };
  },

  route: (facts, context) => plugin.route(facts, context),
};

async function answer({ id, method, input, workspace }) {
  const stop = new AbortController();
  running.set(id, stop);

  try {
    send({ id, value: await METHODS[method](input, { workspace, signal: stop.signal }) });
  } catch (error) {
    send({ id, error: String(error?.message ?? error) });
  } finally {
    running.delete(id);
  }
}

let unfinished = '';
for await (const text of process.stdin.setEncoding('utf8')) {
  const lines = (unfinished + text).split('\n');
  unfinished = lines.pop();

  for (const message of lines.map((line) => JSON.parse(line))) {
    if (message.method === 'abort') running.get(message.id)?.abort();
    else void answer(message);
  }
}
process.exit();
