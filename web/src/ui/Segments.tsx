import { href } from "../state/route";

interface Props {
  label: string;
  /** The param of the address that it sets. */
  param: string;
  current: string;
  /** The name of each value. */
  choices: Record<string, string>;
}

export function Segments({ label, param, current, choices }: Props) {
  return (
    <nav class="segments" aria-label={label}>
      {Object.entries(choices).map(([value, name]) => (
        <a key={value} href={href({ [param]: value })} aria-current={value === current || undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}
