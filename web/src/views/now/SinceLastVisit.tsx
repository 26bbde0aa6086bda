import { useQuery } from "../../api/query";
import { useCommands } from "../../state/commands";
import { criteria } from "../../state/filters";
import { dateTime, dollars, number } from "../../state/format";
import { Section } from "../../ui/Section";
import { Activity } from "./Activity";
import { lastVisit, markSeen } from "./visit";

const kinds = ["closed", "started", "filed", "reworked"] as const;

export function SinceLastVisit() {
  const params = { ...criteria.value, since: lastVisit.value ?? "1d" };
  const { data: totals } = useQuery("totals", { ...params, limit: 1 });
  const { data: latest } = useQuery("log", { ...params, limit: 1 });
  useCommands([{ label: "Mark all as seen", group: "View", keys: ["M"], run: markSeen }]);
  const parts = [
    ...kinds.flatMap((kind) => (totals?.[kind] ? `${number(totals[kind])} ${kind}` : [])),
    ...(totals?.total.cost_usd ? [dollars(totals.total.cost_usd)] : []),
  ];
  const seen = (
    <button type="button" class="button quiet" onClick={markSeen}>
      Mark as seen
    </button>
  );
  const quiet = latest?.length === 0;
  return (
    <div class="fleet">
      <Section title="Since your last visit" actions={!quiet && seen}>
        {quiet ? (
          <p class="none box">Nothing has changed since {dateTime(params.since)}.</p>
        ) : (
          <>
            {parts.length > 0 && <p class="recap">{parts.join(" · ")}</p>}
            <Activity params={params} />
          </>
        )}
      </Section>
      {quiet && (
        <Section title="Earlier">
          <Activity params={criteria.value} />
        </Section>
      )}
    </div>
  );
}
