import type { Detail } from "../../api/types";
import { Output } from "../../ui/Output";
import { uncoloured } from "../../ui/readable";
import { Section } from "../../ui/Section";

export function Gate({ issue: { verify, attempts, max_attempts, last_gate: run } }: { issue: Detail }) {
  if (!verify && !run) return null;
  const state = (
    <>
      {max_attempts !== null && (
        <span class="count">
          {attempts} of {max_attempts} attempts used
        </span>
      )}
      {run && (
        <span class={`chip ${run.exit_status ? "bad" : "good"}`}>{run.exit_status ? `exit ${run.exit_status}` : "passed"}</span>
      )}
    </>
  );
  return (
    <Section title="Gate" actions={state}>
      <pre class="command">$ {run?.output ? run.command : (verify ?? run?.command)}</pre>
      {run?.output && <Output text={run.output} tidy={uncoloured} label="What the gate printed" />}
      {run?.output && verify && verify !== run.command && (
        <p class="none">
          The gate is now <code>{verify}</code>.
        </p>
      )}
      {run?.output_elsewhere && <p class="none">What it printed stays on the machine where it ran.</p>}
    </Section>
  );
}
