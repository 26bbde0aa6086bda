import { useState } from "preact/hooks";
import type { Detail } from "../../api/types";
import { Output } from "../../ui/Output";
import { readable } from "../../ui/readable";
import { Section } from "../../ui/Section";
import { useTranscript } from "../../ui/useTranscript";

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
      <Output text={text} tidy={raw ? undefined : readable} label="What the agents said" />
    </Section>
  );
}
