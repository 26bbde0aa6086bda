import { useState } from "preact/hooks";
import type { Result } from "../../api/types";
import { Avatar } from "../../ui/Avatar";
import { More } from "../../ui/More";
import { Section } from "../../ui/Section";
import { Span } from "./Span";
import { tickLabel } from "./ticks";

const key = (
  <p class="legend">
    {["closed", "held", "released"].map((outcome) => (
      <span key={outcome}>
        <i class={`dot ${outcome}`} /> {outcome}
      </span>
    ))}
  </p>
);

export function Tracks({ timeline: { tracks, ...ends } }: { timeline: Result<"timeline"> }) {
  const [shown, setShown] = useState(24);
  const from = Date.parse(ends.from);
  const range = Date.parse(ends.to) - from;
  return (
    <Section title="Who worked on what" actions={key}>
      {tracks.length === 0 ? (
        <p class="none box">Nobody has held or closed an issue in this time. Each claim will show here as a bar.</p>
      ) : (
        <div class="tracks box">
          <div class="axis" aria-hidden="true">
            {[0, 1, 2, 3, 4].map((i) => (
              <span key={i}>{tickLabel(from + (range * i) / 4, range)}</span>
            ))}
          </div>
          {tracks.slice(0, shown).map(({ actor, spans }, i) => (
            <div key={`${actor}${i}`} class={`track ${tracks[i - 1]?.actor === actor ? "" : "first"}`}>
              <span class="actor" title={actor}>
                {actor ? <Avatar name={actor} /> : <i class="avatar nobody" />}
                <span class="clip">{actor || "Unassigned"}</span>
              </span>
              <div class="spans">
                {spans.map((span, n) => (
                  <Span key={`${span.id}${n}`} span={span} actor={actor} from={from} range={range} isStop={n === 0} />
                ))}
              </div>
            </div>
          ))}
        </div>
      )}
      <More left={tracks.length - shown} onClick={() => setShown(shown * 4)} />
    </Section>
  );
}
