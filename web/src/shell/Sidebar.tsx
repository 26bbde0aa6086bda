import { connection } from "../api/feed";
import { useQuery } from "../api/query";
import { startIssue } from "../edit/NewIssue";
import icon from "../icon.svg";
import { viewHref } from "../state/filters";
import { capital, count, number } from "../state/format";
import { editable, project } from "../state/project";
import { view, views } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Keys } from "../ui/Keys";
import { Epics } from "./Epics";
import { showHelp } from "./Help";
import { openPalette } from "./palette";

export function Sidebar() {
  const { data: stats } = useQuery("stats", {});
  const live = connection.value !== "away";
  return (
    <header class="sidebar">
      <div class="brand">
        <img src={icon} alt="" width="20" height="20" />
        <b class="clip">{project.value?.project}</b>
        {editable.value && <IconButton icon="plus" label="New issue" onClick={() => startIssue()} />}
      </div>
      <button type="button" class="item find" aria-label="Commands and search" onClick={openPalette}>
        <Icon name="search" />
        <span class="clip">Search</span>
        <Keys keys="Mod+k" />
      </button>
      <nav class="views" aria-label="Views">
        {views.map((name) => (
          <a key={name} class="item" href={viewHref(name)} aria-current={view.value === name ? "page" : undefined}>
            <Icon name={name} />
            <span class="clip">{capital(name)}</span>
            {name === "now" && !!stats?.stuck && (
              <span class="badge" title={`${count(stats.stuck, "issue")} stuck`}>
                {number(stats.stuck)}
              </span>
            )}
            {name === "issues" && stats && stats.total > stats.closed && (
              <span class="count">{number(stats.total - stats.closed)}</span>
            )}
          </a>
        ))}
      </nav>
      <Epics />
      <footer>
        <i class={`dot ${live ? "live" : "away"}`} />
        <span class="clip">
          {live ? "Live" : "Offline"} · {project.value?.read_only ? "read-only" : project.value?.actor}
        </span>
        <IconButton icon="keys" label="Show the keys" onClick={showHelp} />
      </footer>
    </header>
  );
}
