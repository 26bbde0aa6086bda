import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  onClick: (event: MouseEvent) => void;
}

export function IconButton({ icon, label, onClick }: Props) {
  return (
    <button type="button" class="button quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
