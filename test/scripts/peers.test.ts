import { expect, onTestFinished, test } from 'vitest';
import { hasPeers, PEERS } from '../../scripts/peers.js';
import { makeScratch, writeFiles } from '../support/scratch';

test("the benchmark's cached peers count only at their pinned versions", () => {
  const { project, remove } = makeScratch();
  onTestFinished(remove);
  const install = ({ command, name }, manifest: string) =>
    writeFiles(project, {
      [`node_modules/.bin/${command}`]: '',
      [`node_modules/${name}/package.json`]: manifest,
    });
  expect(hasPeers(project)).toBe(false);

  for (const peer of PEERS) install(peer, JSON.stringify({ version: peer.version }));
  expect(hasPeers(project)).toBe(true);

  for (const manifest of ['{"version": "0.0.1"}', '{"vers']) {
    install(PEERS[1], manifest);
    expect(hasPeers(project)).toBe(false);
  }
});
