import type { RefObject, TextareaHTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props extends Pick<TextareaHTMLAttributes, "placeholder" | "onKeyDown" | "class" | "readOnly"> {
  label: string;
  value: string;
  onText: (text: string) => void;
  box?: RefObject<HTMLTextAreaElement | null>;
}

/** A text box that is as tall as its text. */
export function TextArea({ label, value, onText, box, ...rest }: Props) {
  const own = useRef<HTMLTextAreaElement>(null);
  const ref = box ?? own;
  useLayoutEffect(() => {
    const area = ref.current;
    if (area && area.scrollHeight > area.clientHeight) area.style.height = `${area.scrollHeight + 2}px`;
    else if (area && !value) area.style.height = "";
  });
  return (
    <textarea
      ref={ref}
      rows={1}
      aria-label={label}
      value={value}
      onInput={(event) => onText(event.currentTarget.value)}
      {...rest}
    />
  );
}
