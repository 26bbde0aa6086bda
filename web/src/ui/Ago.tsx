import { minute } from "../state/clock";
import { dateTime, duration } from "../state/format";

export function Ago({ at }: { at: string }) {
  const seconds = (minute.value - Date.parse(at)) / 1000 - 60;
  return (
    <time class="ago" dateTime={at} onPointerEnter={(event) => event.currentTarget.setAttribute("title", dateTime(at))}>
      {seconds < 60 ? "now" : duration(seconds, 1)}
    </time>
  );
}
