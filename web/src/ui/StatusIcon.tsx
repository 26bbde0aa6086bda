import { heading } from "../state/format";

interface Props {
  status: string;
  stage?: string | null;
  resolution?: string | null;
}

const ring = "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12z";

/** Each look has a shape of its own, so that none rests on colour alone. */
const looks: Record<string, { line?: string; fill?: string; mark?: string }> = {
  open: { line: ring },
  ready: { line: ring },
  in_progress: { line: ring, fill: "M8 4.5a3.5 3.5 0 0 1 0 7z" },
  in_review: { line: ring, fill: "M8 4.5A3.5 3.5 0 1 1 4.5 8H8z" },
  blocked: { line: `${ring}M5.5 8h5` },
  deferred: { line: ring },
  done: { line: ring, fill: ring, mark: "M5.2 8.2l2 2 3.6-4" },
  dropped: { line: ring, fill: ring, mark: "M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4" },
};

function lookOf({ status, stage, resolution }: Props) {
  if (status === "tombstone" || (resolution && resolution !== "done")) return "dropped";
  if (status === "hooked") return stage ?? "in_progress";
  if (status === "closed") return "done";
  return status === "deferred" ? status : (stage ?? (Object.hasOwn(looks, status) ? status : "open"));
}

export function StatusIcon(props: Props) {
  const look = lookOf(props);
  const { line, fill, mark } = looks[look] ?? {};
  return (
    <svg class={`icon status look-${look}`} viewBox="0 0 16 16" role="img" aria-label={heading(look)}>
      <path d={line} />
      {fill && <path class="fill" d={fill} />}
      {mark && <path class="mark" d={mark} />}
    </svg>
  );
}
