import { useState } from "preact/hooks";
import type { Detail } from "../../api/types";
import { Section } from "../../ui/Section";
import { Transcript, useTranscript } from "../../ui/Transcript";

const tail = 100_000;

export function IssueTranscript({ issue }: { issue: Detail }) {
  const [raw, setRaw] = useState(false);
  const text = useTranscript(issue.id, !!issue.claim, raw ? Number.MAX_SAFE_INTEGER : tail);
  if (!text) return null;
  const toggle = (
    <button type="button" class="button quiet" aria-pressed={raw} onClick={() => setRaw(!raw)}>
      All, as printed
    </button>
  );
  return (
    <Section title="Transcript" actions={toggle}>
      <Transcript text={text} raw={raw} label="What the agents said" />
    </Section>
  );
}
