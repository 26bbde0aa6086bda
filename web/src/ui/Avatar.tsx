const tints = 6;

/** The same name always gets the same tint. */
export const tintOf = (name: string) => `tint-${[...name].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 997, 0) % tints}`;

export function Avatar({ name }: { name: string }) {
  const parts = name.match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  const initials = [parts[0], parts.length > 1 ? parts.at(-1) : ""].map((part) => [...(part ?? "")][0] ?? "").join("");
  return (
    <span class={`avatar ${tintOf(name)}`} role="img" aria-label={name} title={name}>
      {initials.toUpperCase()}
    </span>
  );
}
