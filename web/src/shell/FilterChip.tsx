import { IconButton } from "../ui/IconButton";

interface Props {
  label: string;
  value: string;
  onEdit: (event: Event) => void;
  onRemove: () => void;
}

export function FilterChip({ label, value, onEdit, onRemove }: Props) {
  return (
    <span class="filter-chip">
      <button type="button" class="button quiet" onClick={onEdit}>
        {label} {value && <b class="clip">{value}</b>}
      </button>
      <IconButton icon="close" label={`Remove the filter: ${label}`} onClick={onRemove} />
    </span>
  );
}
