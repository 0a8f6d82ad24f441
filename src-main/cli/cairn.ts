#!/usr/bin/env node
import module from 'node:module';

// Node 22 and later can keep compiled code between runs, but only for what loads after this call.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

const { main } = await import('./main');
await main(process.argv.slice(2));
