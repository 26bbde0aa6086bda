import { issueHref } from "../../state/route";
import { standsFor } from "../../state/selection";
import { PriorityIcon } from "../../ui/PriorityIcon";
import { Section } from "../../ui/Section";
import { useRows } from "./useRows";

export function UpNext() {
  const { rows, total, more } = useRows({ stage: "ready" }, 8);
  if (!total) return null;
  return (
    <Section title="Up next" count={total}>
      <ul class="entries box">
        {rows.map(({ id, title, priority }) => (
          <li key={id} class="entry" {...standsFor(id)}>
            <PriorityIcon priority={priority} />
            <a class="open clip" href={issueHref(id)} title={title}>
              {title}
            </a>
            <span class="id">{id}</span>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
