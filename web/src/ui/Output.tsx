import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

interface Props {
  text: string;
  label: string;
  /** Makes the text fit to read. */
  tidy?: (text: string) => string;
}

/** What a program printed. It follows the end, unless the reader has scrolled away from it. */
export function Output({ text, label, tidy }: Props) {
  const ref = useRef<HTMLPreElement>(null);
  const shown = useMemo(() => (tidy?.(text) ?? text).trimEnd(), [text, tidy]);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) ref.current?.scrollTo({ top: ref.current.scrollHeight });
  });
  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    following.current = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre ref={ref} class="output" role="log" aria-live="off" aria-label={label} tabIndex={0} onScroll={onScroll}>
      {shown}
    </pre>
  );
}
