import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { rowFields } from "../../api/types";
import { criteria } from "../../state/filters";
import { CommandLine } from "../../ui/CommandLine";
import { More } from "../../ui/More";
import { Section } from "../../ui/Section";
import { Agent } from "./Agent";

export function AtWork() {
  const [limit, setLimit] = useState(12);
  const { data } = useQuery("page", { ...criteria.value, working: true, limit, fields: rowFields });
  return (
    <Section title="At work" count={data?.total}>
      {data?.total === 0 && (
        <p class="none box">
          Nothing is in progress. Set agents to work with <CommandLine line="cr run --workers 4 -- YOUR-AGENT" />
        </p>
      )}
      <ul class="agents">
        {data?.rows.map((row) => (
          <Agent key={row.id} row={row} />
        ))}
      </ul>
      {data && <More left={data.total - data.rows.length} onClick={() => setLimit(limit * 3)} />}
    </Section>
  );
}
