const names: Record<string, string> = {
  Mod: /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl",
  Shift: "⇧",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

export function Keys({ keys }: { keys: string }) {
  const parts = keys.replace(/^[A-Z]$/, "Shift+$&").split(/ |\+(?=.)/);
  return (
    <span class="keys">
      {parts.map((part, i) => (
        <kbd key={`${i}${part}`}>{names[part] ?? (part.length === 1 ? part.toUpperCase() : part)}</kbd>
      ))}
    </span>
  );
}
