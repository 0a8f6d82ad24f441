import { Jimp } from 'jimp';

export const bash = (command: string) => ({ name: 'bash', args: { command } });
export const write = (file_path: string, content: string) => ({
  name: 'write_file',
  args: { file_path, content },
});

export async function barChart() {
  const chart = new Jimp({ width: 450, height: 200, color: 0xf3f4f8ff });
  for (const [index, height] of [60, 110, 90, 170].entries())
    chart.composite(new Jimp({ width: 70, height, color: 0x4557d6ff }), 40 + index * 100, 190 - height);
  return chart.getBuffer('image/png');
}

export const MATHS = String.raw`The area is $a*b*c$, or \(\vec{v} \cdot \pmb{n}\), and it costs $5 and $10[^1]. 面积为$\pi r^2$平方米。

$$
\int_0^\infty e^{-x^2}\,dx
= \frac{\sqrt{\pi}}{2} \quad x \in \mathbb{R}
$$

Wrong TeX stays: $\frac{1}{\oops}$.

| Step | Result |
|---|---|
| First<br>Second | $P(A|B)$ |

- [x] Derive it
- [ ] Check it

[^1]: Prices include tax.
`;

export const DIAGRAMS = [
  '```mermaid\nflowchart LR\n  A[Order 订单] --> B{Paid?}\n  B -->|yes| C[Bake]\n  B -->|no| D[Remind]\n```',
  '```svg\n<svg viewBox="0 0 200 50"><circle cx="25" cy="25" r="20" fill="none" stroke="currentColor"/><text x="60" y="30">A circle</text></svg>\n```',
  '```mermaid\nflowchart LR\n  A -->\n```',
].join('\n\n');
