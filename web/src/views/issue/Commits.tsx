import { useQuery } from "../../api/query";
import type { Detail } from "../../api/types";
import { minute } from "../../state/clock";
import { Ago } from "../../ui/Ago";
import { Icon } from "../../ui/Icon";
import { Section } from "../../ui/Section";

export function Commits({ issue }: { issue: Detail }) {
  // Finding them runs git, and a commit is no event: so not on every change, but on this issue's and once a minute.
  const { data } = useQuery("board.commits", { id: issue.id }, `${issue.updated_at} ${minute.value}`);
  if (!data?.length) return null;
  return (
    <Section title="Commits" count={data.length}>
      <ul class="lines box">
        {data.map(({ hash, subject, author, at }) => (
          <li key={hash}>
            <Icon name="commit" />
            <code>{hash.slice(0, 7)}</code>
            <span class="clip grow">{subject}</span>
            <span class="count clip">{author}</span>
            <Ago at={at} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
