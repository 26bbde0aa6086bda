import { useQuery } from "../../api/query";
import { criteria, viewHref } from "../../state/filters";
import { heading, number } from "../../state/format";
import { StatusIcon } from "../../ui/StatusIcon";
import { stages } from "../board/stages";

export function Tallies() {
  const { data } = useQuery("lanes", { ...criteria.value, limit: 1 });
  return (
    <nav class="tallies" aria-label="Stages">
      {stages.map((stage, i) => (
        <a key={stage} href={viewHref("board")}>
          <span class="name">
            <span class="slot" aria-hidden="true">
              <StatusIcon status="open" stage={stage} />
            </span>
            {heading(stage)}
          </span>
          <b>{data ? number(data.columns[i]?.total ?? 0) : "–"}</b>
        </a>
      ))}
    </nav>
  );
}
