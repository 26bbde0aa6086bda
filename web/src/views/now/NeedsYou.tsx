import { RetryButton } from "../../edit/RetryButton";
import { capital } from "../../state/format";
import { issueHref } from "../../state/route";
import { standsFor } from "../../state/selection";
import { Ago } from "../../ui/Ago";
import { Icon } from "../../ui/Icon";
import { Refusal } from "../../ui/Refusal";
import { Section } from "../../ui/Section";
import { useRows } from "./useRows";

export function NeedsYou() {
  const { rows, total, failure, more } = useRows({ stuck: true }, 5);
  return (
    <Section title="Needs you" count={total}>
      {failure && <Refusal failure={failure} />}
      {total === 0 && (
        <p class="none box">Nothing is stuck. An issue comes here when its gate, its review or its attempts give out.</p>
      )}
      <ul class="entries stuck-list box" hidden={!total}>
        {rows.map(({ id, title, stuck, updated_at }) => (
          <li key={id} class="entry" {...standsFor(id)}>
            <Icon name="alert" />
            <div class="what">
              <div class="line">
                <a class="open clip" href={issueHref(id)}>
                  {title}
                </a>
                <span class="id">{id}</span>
              </div>
              <p class="why">
                <span class="chip bad">{stuck?.why}</span> {capital(stuck?.message ?? "")}
              </p>
            </div>
            <Ago at={updated_at} />
            <RetryButton id={id} />
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
