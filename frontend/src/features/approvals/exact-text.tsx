/** Spells out the characters that could hide or reorder part of what is being approved. */
export function revealHidden(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16) ?? ''}}`);
}

/** A command, address or arguments, whole: nothing is cut or scrolled out of sight. */
export function ExactText({ children }: { children: string }) {
  return (
    <pre className="rounded-md border bg-sunken px-2.5 py-1.5 font-mono text-xs wrap-anywhere whitespace-pre-wrap">
      {revealHidden(children)}
    </pre>
  );
}
