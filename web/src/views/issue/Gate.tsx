import type { Detail } from "../../api/types";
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
      <pre class="output">
        {[`$ ${run?.output ? run.command : (verify ?? run?.command)}`, run?.output].filter(Boolean).join("\n")}
      </pre>
      {run?.output && verify && verify !== run.command && (
        <p class="none">
          The gate is now <code>{verify}</code>.
        </p>
      )}
      {run?.output_elsewhere && <p class="none">What it printed stays on the machine where it ran.</p>}
    </Section>
  );
}
