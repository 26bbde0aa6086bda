import { useLayoutEffect, useRef } from "preact/hooks";
import { refresh } from "../../api/feed";
import type { Detail } from "../../api/types";
import { TextArea } from "../../edit/TextArea";
import { isSubmitKey, useSubmit } from "../../edit/useSubmit";
import { Keys } from "../../ui/Keys";
import { Refusal } from "../../ui/Refusal";
import { draftOf, type Field, focus, save } from "./fields";

interface Props {
  issue: Detail;
  field: Field;
  oneLine?: boolean;
}

export function Editor({ issue, field, oneLine }: Props) {
  const draft = draftOf(issue, field);
  const { text, base } = draft.value ?? { text: "", base: "" };
  const { failure, busy, submit } = useSubmit();
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focus.wanted !== field.key) return;
    focus.wanted = "";
    box.current?.focus();
    box.current?.setSelectionRange(text.length, text.length);
  });
  const leave = () => box.current?.closest<HTMLElement>(".panel")?.focus({ preventScroll: true });
  const discard = () => {
    leave();
    draft.value = null;
  };
  const saveOver = (old: string) =>
    submit(async () => {
      if (text !== old && !(await save(issue, field, text, old))) refresh();
      else discard();
    });
  const onKeyDown = (event: KeyboardEvent) => {
    if (isSubmitKey(event) || (oneLine && event.key === "Enter" && !event.isComposing)) void saveOver(base);
    else if (event.key === "Escape") (text === base ? discard : leave)();
    else return;
    event.preventDefault();
  };
  const onText = (text: string) => {
    draft.value = { text, base };
  };
  const theirs = field.read(issue);
  const clash = theirs !== base && theirs !== text;
  return (
    <div class={`editor ${field.key}`}>
      <TextArea box={box} label={field.label} value={text} readOnly={busy} onText={onText} onKeyDown={onKeyDown} />
      {clash && (
        <div class="callout warn" role="alert">
          <p>Someone changed this while you were editing. It now says:</p>
          <blockquote>{theirs || "(nothing)"}</blockquote>
        </div>
      )}
      {failure && <Refusal failure={failure} />}
      <footer>
        <button type="button" class="button quiet" onClick={discard}>
          {text === base ? "Cancel" : "Discard"}
        </button>
        <button type="button" class="button primary" onClick={() => saveOver(clash ? theirs : base)}>
          {clash ? "Replace it with mine" : "Save"} {!clash && <Keys keys={oneLine ? "Enter" : "Mod+Enter"} />}
        </button>
      </footer>
    </div>
  );
}
