import { build, installIfNeeded } from './prepare.js';

await installIfNeeded();
await build();
