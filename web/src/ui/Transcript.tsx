import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/rpc";
import { readable } from "./readable";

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
  return text;
}

interface Props {
  text: string;
  label: string;
  raw?: boolean;
}

/** Follows the end of the text, unless the reader has scrolled away from it. */
export function Transcript({ text, label, raw }: Props) {
  const ref = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) ref.current?.scrollTo({ top: ref.current.scrollHeight });
  });
  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    following.current = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre ref={ref} class="output transcript" role="log" aria-live="off" aria-label={label} tabIndex={0} onScroll={onScroll}>
      {(raw ? text : readable(text)).trimEnd()}
    </pre>
  );
}
