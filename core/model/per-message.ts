/**
 * Keeps what was made from a message or a tool list. Those never change, and every request holds all those of the one before,
 * so a step need only work on its new ones. `variant` stands for whatever else the result depends on.
 */
export function perMessage<Made>(): (message: object, variant: string, make: () => Made) => Made {
  const kept = new WeakMap<object, { variant: string; made: Made }>();

  return (message, variant, make) => {
    const known = kept.get(message);
    if (known?.variant === variant) return known.made;

    const made = make();
    kept.set(message, { variant, made });
    return made;
  };
}
