import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { criteria } from "../../state/filters";
import { dollars, duration, number, tokens } from "../../state/format";
import { IssueLink } from "../../ui/IssueLink";
import { More } from "../../ui/More";
import { Section } from "../../ui/Section";

export function ByEpic({ since }: { since: string }) {
  const [shown, setShown] = useState(10);
  const { data } = useQuery("totals", { ...criteria.value, since, limit: shown });
  if (!data?.epics.length) return null;
  return (
    <Section title="Time and cost by epic">
      <table class="efforts box">
        <thead>
          <tr>
            <th>Epic</th>
            <th>Closed</th>
            <th>Time</th>
            <th>Tokens</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {data.epics.map(({ id, title, closed, seconds, cost_usd, tokens: used }) => (
            <tr key={id ?? ""}>
              <td>{id ? <IssueLink id={id} title={title} /> : "In no epic"}</td>
              <td>{number(closed)}</td>
              <td>{seconds ? duration(seconds) : "–"}</td>
              <td>{used ? tokens(used) : "–"}</td>
              <td>{cost_usd ? dollars(cost_usd) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <More left={data.epics_total - shown} onClick={() => setShown(shown * 4)} />
    </Section>
  );
}
