/** Fractions of a cent matter for one step, and not for a long session. */
export function dollarText(dollars: number): string {
  const amount = Math.abs(dollars);
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  return `${dollars < 0 ? '−' : ''}$${amountText(amount)}`;
}

/** Without a sign or a currency. A small sum gets more places. */
export function amountText(amount: number): string {
  return amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2);
}

/** For reports and the terminal, which keep every sum to the same places. */
export function exactDollarText(dollars: number): string {
  return `$${dollars.toFixed(4)}`;
}

/** With some prices missing, the sum is only a floor. With all of them missing, there is none. */
export function spendText(
  spend: { cost: number; requests: number; unpriced: number },
  write = dollarText,
): string | undefined {
  const { cost, requests, unpriced } = spend;
  if (unpriced === 0) return write(cost);
  return unpriced === requests ? undefined : `≥ ${write(cost)}`;
}
