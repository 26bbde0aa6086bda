import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { rowFields } from "../../api/types";
import { pickRetry } from "../../edit/actions";
import { criteria } from "../../state/filters";
import { capital } from "../../state/format";
import { editable } from "../../state/project";
import { issueHref, opened } from "../../state/route";
import { Ago } from "../../ui/Ago";
import { Icon } from "../../ui/Icon";
import { More } from "../../ui/More";
import { Refusal } from "../../ui/Refusal";
import { Section } from "../../ui/Section";

export function NeedsYou() {
  const [limit, setLimit] = useState(5);
  const { data, failure } = useQuery("page", { ...criteria.value, stuck: true, limit, fields: rowFields });
  return (
    <Section title="Needs you" count={data?.total}>
      {failure && <Refusal failure={failure} />}
      {data?.total === 0 && (
        <p class="none box">Nothing is stuck. An issue comes here when its gate, its review or its attempts give out.</p>
      )}
      <ul class="stuck-list box" hidden={!data?.total}>
        {data?.rows.map(({ id, title, stuck, updated_at }) => (
          <li key={id} class="entry" data-id={id} data-open={opened.value === id}>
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
            {editable.value && (
              <button type="button" class="button" aria-label={`Retry ${id}`} onClick={(event) => pickRetry([id], event)}>
                <Icon name="retry" /> Retry
              </button>
            )}
          </li>
        ))}
      </ul>
      {data && <More left={data.total - data.rows.length} onClick={() => setLimit(limit * 4)} />}
    </Section>
  );
}
