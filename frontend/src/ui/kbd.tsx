const names: Record<string, string> = {
  $mod: navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl',
  Escape: 'Esc',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
};

/** Shows a shortcut written as for `useShortcut`: `c`, `$mod+k`, or the sequence `g t`. */
export function Kbd({ keys }: { keys: string }) {
  return (
    <span className="inline-flex shrink-0 gap-1">
      {keys.split(/[+ ]/).map((key, index) => (
        <kbd
          key={index}
          className="grid h-4.5 min-w-4.5 place-items-center rounded border px-1 font-sans text-[11px] leading-none text-muted capitalize"
        >
          {names[key] ?? key}
        </kbd>
      ))}
    </span>
  );
}
