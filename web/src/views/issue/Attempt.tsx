import type { Result } from "../../api/types";
import { dollars, duration, words } from "../../state/format";
import { Ago } from "../../ui/Ago";
import { Markdown } from "../../ui/Markdown";

export type PhaseRecord = Result<"phase.history">[number];

interface Props {
  start?: PhaseRecord;
  last: PhaseRecord;
  running: boolean;
}

/** A payload is any JSON that any program wrote. */
const text = (from: unknown, key: string) => {
  const value: unknown = from && typeof from === "object" ? Reflect.get(from, key) : undefined;
  return typeof value === "string" ? value : "";
};

const tones: Record<string, string> = { approved: "good", needs_changes: "warn", blocked: "bad", failed: "bad" };

export function Attempt({ start, last, running }: Props) {
  const { payload, usage } = last;
  const unended = running ? "running" : "never ended";
  const outcome =
    last.status === "started" ? unended : last.conflict ? "conflict" : text(payload, "verdict").toLowerCase() || last.status;
  const said = [last.reason, text(payload, "summary"), text(payload, "intent"), text(payload, "approach")]
    .filter(Boolean)
    .join("\n\n");
  const points: unknown[] = [payload?.issues, payload?.findings].filter(Array.isArray).flat();
  return (
    <li>
      <div class="line">
        <b>{last.phase}</b>
        <span class="count">#{last.attempt}</span>
        <span class={`chip ${tones[outcome] ?? ""}`}>{words(outcome)}</span>
        {last.passed_over && <span class="chip">passed over</span>}
        <span class="spacer" />
        {start && start !== last && (
          <span class="count">took {duration((Date.parse(last.timestamp) - Date.parse(start.timestamp)) / 1000)}</span>
        )}
        {!!usage?.cost_usd && <span class="count">{dollars(usage.cost_usd)}</span>}
        <Ago at={last.timestamp} />
      </div>
      {said && <Markdown text={said} />}
      {points.map((point) => (
        <div key={JSON.stringify(point)} class="point">
          <p>
            <b>{text(point, "severity")}</b> {text(point, "file") && <code>{text(point, "file")}</code>} {text(point, "title")}{" "}
            {typeof point === "string" ? point : text(point, "description")}
          </p>
          {text(point, "suggestion") && <p class="none">{text(point, "suggestion")}</p>}
        </div>
      ))}
    </li>
  );
}
