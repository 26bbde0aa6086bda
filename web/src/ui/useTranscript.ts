import { useEffect, useState } from "preact/hooks";
import { call } from "../api/rpc";

const pollEvery = 500;

/** What an agent prints is no event, so it is asked for. kept bounds the text, from its end. */
export function useTranscript(id: string, live: boolean, kept: number) {
  const [text, setText] = useState("");
  useEffect(() => {
    let offset = 0;
    let timer: ReturnType<typeof setTimeout>;
    let stopped = false;
    const poll = async () => {
      const more = document.hidden && offset > 0 ? null : await call("transcript", { id, offset }).catch(() => null);
      if (stopped) return;
      if (more && more.end !== offset) {
        const fresh = offset === 0 || more.end < offset;
        setText((before) => ((fresh ? "" : before) + more.text).slice(-kept));
        offset = more.end;
      }
      if (live) timer = setTimeout(poll, offset ? pollEvery : 4 * pollEvery);
    };
    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [id, live, kept]);
  // The first line has lost its start.
  return text.length < kept ? text : text.slice(text.indexOf("\n") + 1);
}
