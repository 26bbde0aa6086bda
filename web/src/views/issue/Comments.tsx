import { useState } from "preact/hooks";
import type { Detail } from "../../api/types";
import { editable } from "../../state/project";
import { Ago } from "../../ui/Ago";
import { Avatar } from "../../ui/Avatar";
import { Markdown } from "../../ui/Markdown";
import { More } from "../../ui/More";
import { Section } from "../../ui/Section";
import { CommentBox } from "./CommentBox";

export function Comments({ issue }: { issue: Detail }) {
  const [shown, setShown] = useState(30);
  const { comments } = issue;
  if (comments.length === 0 && !editable.value) return null;
  return (
    <Section title="Comments" count={comments.length}>
      <More left={comments.length - shown} onClick={() => setShown(shown * 4)} />
      <ol class="comments">
        {comments.slice(-shown).map(({ author, text, created_at }) => (
          <li key={`${created_at} ${author} ${text}`} class="box">
            <div class="line">
              <span class="slot" aria-hidden="true">
                <Avatar name={author} />
              </span>
              <b class="clip">{author}</b>
              <Ago at={created_at} />
            </div>
            <Markdown text={text} />
          </li>
        ))}
      </ol>
      {editable.value && <CommentBox issue={issue} />}
    </Section>
  );
}
