import { ToolError } from '../../../core/tools/tool';

/** Providers shrink a larger picture without saying so, and the model's coordinates would then be off. */
const MAX_SIDE = 1456;
const MAX_PIXELS = 1_100_000;

export interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

/** As Electron describes a display: its bounds are in points, each of `scaleFactor` pixels. */
export interface Display {
  bounds: Point & Size;
  scaleFactor: number;
}

/** It follows from the display alone, so `computer` knows the scale without remembering a screenshot. */
export function screenshotSize({ bounds, scaleFactor }: Display): Size {
  const { width, height } = bounds;
  const scale = Math.min(
    scaleFactor,
    MAX_SIDE / Math.max(width, height),
    Math.sqrt(MAX_PIXELS / (width * height)),
  );
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

/** From a screenshot's pixel to what the system's input takes: points on macOS, and pixels elsewhere. */
export function onScreen({ x, y }: Point, display: Display, platform: NodeJS.Platform): Point {
  const { width, height } = screenshotSize(display);
  if (x >= width || y >= height)
    throw new ToolError(`(${x}, ${y}) is outside the screen, which is ${width} by ${height}.`);

  const { bounds } = display;
  const unit = platform === 'darwin' ? 1 : display.scaleFactor;
  return {
    x: Math.floor((bounds.x + ((x + 0.5) * bounds.width) / width) * unit),
    y: Math.floor((bounds.y + ((y + 0.5) * bounds.height) / height) * unit),
  };
}
