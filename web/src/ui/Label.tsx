import { tintOf } from "./Avatar";

export function Label({ name }: { name: string }) {
  return (
    <span class="chip label">
      <i class={`dot ${tintOf(name)}`} />
      <span class="clip">{name}</span>
    </span>
  );
}
