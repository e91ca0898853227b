const exponents: Record<string, number> = { '': 0, k: 3, 万: 4, m: 6 };

/** Reads a number as people type it: `50000`, `50,000`, `50k`, `1.5M`, `5万`, or in full-width digits. */
export function parseAmount(text: string): number | undefined {
  // A comma must group thousands: reading a decimal comma as one would be wrong by a factor of ten or more.
  const match = /^((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+) ?([km万]?)$/.exec(
    text.normalize('NFKC').trim().toLowerCase(),
  );
  if (!match) return undefined;
  const [, digits = '', unit = ''] = match;
  const amount = Number(`${digits.replaceAll(',', '')}e${exponents[unit] ?? 0}`);
  return amount <= Number.MAX_SAFE_INTEGER ? amount : undefined;
}
