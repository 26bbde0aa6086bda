import { useQuery } from "../api/query";
import { number } from "../state/format";
import { freshHref, href, query } from "../state/route";
import { Icon } from "../ui/Icon";

/** The unfinished epics, each of which narrows the view to itself. */
export function Epics() {
  const { data } = useQuery("page", { type: ["epic"], limit: 12, fields: ["id", "title", "children_closed", "children_total"] });
  if (!data?.total) return null;
  return (
    <nav class="epics" aria-label="Epics">
      <h2>Epics</h2>
      {data.rows.map(({ id, title, children_closed, children_total }) => {
        const current = (query.value.get("root") ?? query.value.get("epic")) === id;
        return (
          <a
            key={id}
            class="item"
            title={title}
            href={href({ epic: current ? null : id, root: null, no_epic: null })}
            aria-current={current || undefined}
          >
            <Icon name="epic" />
            <span class="clip">{title}</span>
            {children_total > 0 && (
              <span class="count">
                {children_closed}/{children_total}
              </span>
            )}
          </a>
        );
      })}
      {data.total > data.rows.length && (
        <a class="item" href={freshHref("issues", { type: "epic" })}>
          <Icon name="more" />
          All {number(data.total)}
        </a>
      )}
    </nav>
  );
}
