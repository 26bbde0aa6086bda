import { issueHref } from "../state/route";

export function IssueLink({ id, title }: { id: string; title?: string | null }) {
  return (
    <a class="issue-link" href={issueHref(id)} title={title ?? undefined}>
      <span class="id">{id}</span>
      {title && <span class="clip">{title}</span>}
    </a>
  );
}
