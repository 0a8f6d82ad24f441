import { useMemo, type ReactElement } from 'react';
import { encode } from 'uqr';

/** Black on white in both themes, with the margin that scanners look for. */
export function QrCode({ text, label }: { text: string; label: string }): ReactElement {
  const { size, data } = useMemo(() => encode(text, { border: 4 }), [text]);
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));

  return (
    <svg className="qr-code" viewBox={`0 0 ${size} ${size}`} shapeRendering="crispEdges">
      <title>{label}</title>
      <path d={squares.join('')} />
    </svg>
  );
}
