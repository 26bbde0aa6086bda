import { useRef } from "preact/hooks";
import type { Detail } from "../../api/types";
import { write } from "../../api/write";
import { TextArea } from "../../edit/TextArea";
import { isSubmitKey, useSubmit } from "../../edit/useSubmit";
import { useCommands } from "../../state/commands";
import { stored } from "../../state/stored";
import { Keys } from "../../ui/Keys";
import { Refusal } from "../../ui/Refusal";

export function CommentBox({ issue }: { issue: Detail }) {
  const draft = stored(`draft:${issue.uid}:comment`, "");
  const box = useRef<HTMLTextAreaElement>(null);
  const { failure, busy, submit } = useSubmit();
  useCommands([{ label: "Comment", group: "Issue", keys: ["m"], run: () => box.current?.focus() }]);
  const onText = (text: string) => {
    draft.value = text;
  };
  const send = () =>
    submit(async () => {
      await write("comment.add", { id: `uid:${issue.uid}`, text: draft.value });
      onText("");
    });
  const onKeyDown = (event: KeyboardEvent) => {
    if (isSubmitKey(event)) void send();
    else if (event.key === "Escape") box.current?.closest<HTMLElement>(".panel")?.focus({ preventScroll: true });
  };
  return (
    <div class="editor">
      <TextArea
        box={box}
        label="Comment"
        placeholder="Leave a comment"
        value={draft.value}
        readOnly={busy}
        onText={onText}
        onKeyDown={onKeyDown}
      />
      {failure && <Refusal failure={failure} />}
      {draft.value && (
        <footer>
          <button type="button" class="button primary" onClick={send}>
            Comment <Keys keys="Mod+Enter" />
          </button>
        </footer>
      )}
    </div>
  );
}
