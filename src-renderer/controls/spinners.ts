/** After this long with no new text, the spinners turn by themselves again. */
const RESUME_MS = 300;

let resume: ReturnType<typeof setTimeout> | undefined;

/**
 * Moves the spinners on in this frame, and holds them until the next call. Call it when streamed text is drawn.
 * A spinner that turns by itself keeps every frame busy, and a scroll then queues behind two or three of them.
 */
export function stepSpinners(): void {
  const spins = [...document.querySelectorAll('.spin')].flatMap((spinner) => spinner.getAnimations());
  for (const spin of spins) {
    spin.pause();
    spin.currentTime = performance.now();
  }

  clearTimeout(resume);
  resume = setTimeout(() => {
    for (const spinner of document.querySelectorAll('.spin'))
      for (const spin of spinner.getAnimations()) spin.play();
  }, RESUME_MS);
}
