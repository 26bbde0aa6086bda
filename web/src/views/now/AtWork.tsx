import { CommandLine } from "../../ui/CommandLine";
import { Section } from "../../ui/Section";
import { Agent } from "./Agent";
import { useRows } from "./useRows";

export function AtWork() {
  const { rows, total, more } = useRows({ working: true }, 12);
  return (
    <Section title="At work" count={total}>
      {total === 0 && (
        <p class="none box">
          Nothing is in progress. Set agents to work with <CommandLine line="cr run --workers 4 -- YOUR-AGENT" />
        </p>
      )}
      <ul class="agents" hidden={!total}>
        {rows.map((row) => (
          <Agent key={row.id} row={row} />
        ))}
      </ul>
      {more}
    </Section>
  );
}
