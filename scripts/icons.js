// Draws resources/icons/icon.svg in the forms that the installers need: node scripts/icons.js PATH_OF_CHROMIUM
// The results are committed, because electron-builder would download a converter.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { ROOT } from './commands.js';

const SIZES = [16, 24, 32, 48, 64, 128, 256, 512];
const MAC_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic13: 256, ic09: 512, ic14: 512, ic10: 1024 };

/** Icons in the Dock have a wider margin than ours. */
const MAC_SCALE = 0.89;

const svg = readFileSync(join(ROOT, 'resources/icons/icon.svg'), 'utf8');
const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();

async function draw(size, scale = 1) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body { margin: 0 } svg { display: block; scale: ${scale} }</style>${svg}`);
  return page.screenshot({ omitBackground: true });
}

/** A table of 16 bytes for each image, then the images. A size of 256 is written as 0. */
function ico(images) {
  const table = Buffer.alloc(6 + 16 * images.length);
  table.writeUInt16LE(1, 2);
  table.writeUInt16LE(images.length, 4);

  let offset = table.length;
  for (const [index, { size, png }] of images.entries()) {
    const entry = table.subarray(6 + 16 * index);
    entry.set([size % 256, size % 256, 0, 0, 1, 0, 32, 0]);
    entry.writeUInt32LE(png.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += png.length;
  }
  return Buffer.concat([table, ...images.map(({ png }) => png)]);
}

/** An icns file, and each image in it, is a type, a length and the content. */
function icnsBlock(type, content) {
  const head = Buffer.alloc(8, type);
  head.writeUInt32BE(8 + content.length, 4);
  return Buffer.concat([head, content]);
}

const images = [];
const blocks = [];
for (const size of SIZES) images.push({ size, png: await draw(size) });
for (const [type, size] of Object.entries(MAC_SIZES))
  blocks.push(icnsBlock(type, await draw(size, MAC_SCALE)));
await browser.close();

const save = (name, bytes) => writeFileSync(join(ROOT, 'packaging', name), bytes);
for (const { size, png } of images) save(`icons/${size}x${size}.png`, png);
save('icon.ico', ico(images.filter(({ size }) => size <= 256)));
save('icon.icns', icnsBlock('icns', Buffer.concat(blocks)));
