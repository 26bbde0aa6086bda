import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { LogLine } from "../../ui/LogLine";
import { More } from "../../ui/More";
import { Section } from "../../ui/Section";

export function History({ id }: { id: string }) {
  const [limit, setLimit] = useState(15);
  const { data = [] } = useQuery("log", { id, limit: limit + 1 });
  return (
    <Section title="History">
      <ol class="log">
        {data.slice(0, limit).map((entry) => (
          <LogLine key={entry.op} entry={entry} of={id} />
        ))}
      </ol>
      {data.length > limit && <More onClick={() => setLimit(limit * 3)} />}
    </Section>
  );
}
