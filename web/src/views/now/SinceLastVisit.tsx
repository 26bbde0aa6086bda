import { useQuery } from "../../api/query";
import { useCommands } from "../../state/commands";
import { criteria } from "../../state/filters";
import { dateTime, dollars, number } from "../../state/format";
import { Log } from "../../ui/Log";
import { Section } from "../../ui/Section";
import { lastVisit, markSeen } from "./visit";

const kinds = ["closed", "started", "filed", "reworked"] as const;

export function SinceLastVisit() {
  const params = { ...criteria.value, since: lastVisit.value ?? "1d" };
  const { data } = useQuery("report", params);
  useCommands([{ label: "Mark all as seen", group: "View", keys: ["M"], run: markSeen }]);
  const parts = data ? kinds.filter((kind) => data[kind].length).map((kind) => `${number(data[kind].length)} ${kind}`) : [];
  const seen = (
    <button type="button" class="button quiet" onClick={markSeen}>
      Mark as seen
    </button>
  );
  return (
    <Section title="Since your last visit" actions={seen}>
      {parts.length > 0 && (
        <p class="recap">{[...parts, ...(data?.total.cost_usd ? [dollars(data.total.cost_usd)] : [])].join(" · ")}</p>
      )}
      <Log params={params} empty={`Nothing has changed since ${dateTime(params.since)}.`} />
    </Section>
  );
}
