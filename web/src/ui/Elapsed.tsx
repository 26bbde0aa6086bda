import { now } from "../state/clock";
import { dateTime, duration } from "../state/format";

export function Elapsed({ since }: { since: string }) {
  return (
    <time dateTime={since} title={`Since ${dateTime(since)}`}>
      {duration((now.value - Date.parse(since)) / 1000)}
    </time>
  );
}
