import type { ComponentChildren } from "preact";
import { number } from "../state/format";

interface Props {
  title: string;
  count?: number;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, count, actions, children }: Props) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {!!count && <span class="count">{number(count)}</span>}
        <span class="spacer" />
        {actions}
      </header>
      {children}
    </section>
  );
}
