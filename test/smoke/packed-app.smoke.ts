import { resolve } from 'node:path';
import { test } from '../e2e/support/fixtures';
import { expectFuses, expectWorkingApp } from '../e2e/support/packed-app';

const { CAIRN_PACKED_APP } = process.env;
if (!CAIRN_PACKED_APP) throw new Error('Set CAIRN_PACKED_APP to the program of a packed or installed app.');
const program = resolve(CAIRN_PACKED_APP);

test('the program has its fuses', () => expectFuses(program));

test('it runs a command, a search, a plugin, code and a browser, and serves its page', ({ scratch, model }) =>
  expectWorkingApp({ program, scratch, model }));
