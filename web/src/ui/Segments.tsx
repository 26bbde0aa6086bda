import { useCommands } from "../state/commands";
import { go, href } from "../state/route";

interface Props {
  label: string;
  /** The param of the address that it sets. */
  param: string;
  current: string;
  /** The name of each value. */
  choices: Record<string, string>;
}

export function Segments({ label, param, current, choices }: Props) {
  useCommands(
    Object.entries(choices).map(([value, name]) => ({
      label: `${label}: ${name}`,
      group: "View",
      run: () => go(href({ [param]: value })),
    })),
  );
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
