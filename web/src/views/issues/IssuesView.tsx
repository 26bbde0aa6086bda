import "./issues.css";
import { call } from "../../api/rpc";
import type { Params } from "../../api/types";
import { attempt } from "../../api/write";
import { ViewHeader } from "../../shell/ViewHeader";
import { useCommands } from "../../state/commands";
import { chosen } from "../../state/filters";
import { go, href, query } from "../../state/route";
import { select, selection, toggle } from "../../state/selection";
import { stored } from "../../state/stored";
import { NoIssues } from "../../ui/NoIssues";
import { Refusal } from "../../ui/Refusal";
import { Segments } from "../../ui/Segments";
import { useCursor } from "../../ui/useCursor";
import { useListKeys } from "../../ui/useListKeys";
import { usePaged } from "../../ui/usePaged";
import { useStable } from "../../ui/useStable";
import { IssueRow, type RowHandlers, rowHeight } from "./IssueRow";
import { SortButton } from "./SortButton";

const folded = stored<string[]>("folded", []);

function fold(id: string, shut: boolean) {
  folded.value = [...folded.value.filter((other) => other !== id), ...(shut ? [id] : [])];
}

/** A search, or a filter on closed issues, is of little use among the open ones alone. */
const shown = () => query.value.get("show") ?? (chosen.value.words || chosen.value.closed_since ? "all" : "open");

function listed(): Params<"page"> {
  const [show, sort] = [shown(), query.value.get("sort")];
  return {
    ...chosen.value,
    all: show === "all",
    ...(show === "ready" && { stage: "ready" }),
    ...(sort && { sort }),
    reverse: query.value.has("reverse"),
    ...(query.value.get("as") === "tree" && { tree: true, fold: folded.value }),
  };
}

async function selectRows(params: Params<"page">, offset: number, limit: number) {
  const { rows } = await call("page", { ...params, offset, limit, fields: ["id", "context"] });
  select([...selection.value, ...rows.filter((row) => !row.context).map((row) => row.id)]);
}

export function IssuesView() {
  const params = listed();
  const paged = usePaged(params, rowHeight);
  const cursor = useCursor(paged);
  useListKeys(paged, cursor);
  const foldPointed = (shut: boolean) => cursor.row()?.branches && fold(cursor.row()?.id ?? "", shut);
  const inTree = () => !!params.tree;
  useCommands([
    {
      label: "Switch between list and tree",
      group: "View",
      keys: ["v"],
      run: () => go(href({ as: params.tree ? null : "tree" })),
    },
    { label: "Select all", group: "View", keys: ["Mod+a"], run: () => selectRows(params, 0, 2 ** 30) },
    { label: "Fold the branch", group: "Move", keys: ["ArrowLeft"], when: inTree, run: () => foldPointed(true) },
    { label: "Unfold the branch", group: "Move", keys: ["ArrowRight"], when: inTree, run: () => foldPointed(false) },
  ]);
  const on = useStable<RowHandlers>({
    fold,
    point: cursor.pointAt,
    select: (index, id, range) => {
      if (range && cursor.index >= 0)
        attempt(selectRows(params, Math.min(index, cursor.index), Math.abs(index - cursor.index) + 1));
      else toggle(id);
      cursor.pointAt(index);
    },
  });
  return (
    <>
      <ViewHeader narrows="search" count={paged.count}>
        <Segments label="Which issues" param="show" current={shown()} choices={{ open: "Open", ready: "Ready", all: "All" }} />
        <Segments label="Layout" param="as" current={params.tree ? "tree" : "list"} choices={{ list: "List", tree: "Tree" }} />
        <SortButton />
      </ViewHeader>
      <div ref={paged.ref} class="scroller">
        {paged.failure && <Refusal failure={paged.failure} />}
        {paged.loaded && paged.total === 0 && <NoIssues />}
        <ul class="rows" aria-label="Issues" style={{ height: `${paged.height}px` }}>
          {paged.items.map(({ index }) => {
            const row = paged.rowAt(index);
            return (
              row && (
                <IssueRow
                  key={row.id}
                  row={row}
                  index={index}
                  total={paged.total}
                  isCursor={index === cursor.index}
                  isFolded={params.tree ? folded.value.includes(row.id) : undefined}
                  on={on}
                />
              )
            );
          })}
        </ul>
      </div>
    </>
  );
}
