import { useQuery } from "../api/query";
import { startIssue } from "../edit/NewIssue";
import { isFiltered } from "../state/filters";
import { editable } from "../state/project";
import { freshHref, view } from "../state/route";
import { CommandLine } from "./CommandLine";
import { Empty } from "./Empty";
import { Keys } from "./Keys";

/** Says why a view has nothing to show. */
export function NoIssues() {
  const { data: stats } = useQuery("stats", {});
  if (!stats) return null;
  if (stats.total > 0 && isFiltered.value) {
    return (
      <Empty icon="search" title="No issue matches">
        <p>Try other words, or fewer filters.</p>
        <a class="button" href={freshHref(view.value, {})}>
          Clear filters
        </a>
      </Empty>
    );
  }
  if (stats.total > 0) {
    return (
      <Empty icon="check" title="No open work">
        <p>Nothing here is waiting to be done.</p>
        <a class="button" href={freshHref("issues", { show: "all" })}>
          Show all issues
        </a>
      </Empty>
    );
  }
  return (
    <Empty icon="issues" title="No issues yet">
      <p>File the first one here or from a terminal.</p>
      {editable.value && (
        <button type="button" class="button primary" onClick={() => startIssue()}>
          Create an issue <Keys keys="c" />
        </button>
      )}
      <CommandLine line='cr create "My first task"' />
    </Empty>
  );
}
