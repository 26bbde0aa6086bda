import { editable } from "../state/project";
import { Icon } from "../ui/Icon";
import { pickRetry } from "./actions";

export function RetryButton({ id }: { id: string }) {
  if (!editable.value) return null;
  return (
    <button type="button" class="button" aria-label={`Retry ${id}`} onClick={(event) => pickRetry([id], event)}>
      <Icon name="retry" /> Retry
    </button>
  );
}
