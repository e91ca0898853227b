export const toLines = (items: string[] = []) => items.join('\n');

export const fromLines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

export const pairsToLines = (pairs: Record<string, string> = {}, separator: string) =>
  toLines(Object.entries(pairs).map((pair) => pair.join(separator)));

/** Reads `NAME=value` or `Name: value` lines. A line with neither is a name with no value. */
export const pairsFromLines = (text: string): Record<string, string> =>
  Object.fromEntries(
    fromLines(text).map((line) => {
      const [, name = line, value = ''] = /^(.*?)\s*[=:]\s*(.*)$/.exec(line) ?? [];
      return [name, value];
    }),
  );
