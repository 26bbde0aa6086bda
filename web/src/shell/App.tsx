import "./shell.css";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { connection } from "../api/feed";
import { useQuery } from "../api/query";
import { IssueCommands } from "../edit/IssueCommands";
import { creating, NewIssue } from "../edit/NewIssue";
import { chosen } from "../state/filters";
import { capital } from "../state/format";
import { picker } from "../state/picker";
import { project } from "../state/project";
import { opened, query, view } from "../state/route";
import { select } from "../state/selection";
import { BoardView } from "../views/board/BoardView";
import { GraphView } from "../views/graph/GraphView";
import { IssuePanel } from "../views/issue/IssuePanel";
import { IssuesView } from "../views/issues/IssuesView";
import { NowView } from "../views/now/NowView";
import { TimelineView } from "../views/timeline/TimelineView";
import { AppCommands } from "./AppCommands";
import { Banners } from "./Banners";
import { Help, helping } from "./Help";
import { Locked } from "./Locked";
import { Picker } from "./Picker";
import { SelectionBar } from "./SelectionBar";
import { Sidebar } from "./Sidebar";
import { Toast } from "./Toast";

const components = { now: NowView, board: BoardView, issues: IssuesView, graph: GraphView, timeline: TimelineView };

export function App() {
  const locked = connection.value === "refused";
  const { data: status } = useQuery("board.status", locked ? null : {});
  useLayoutEffect(() => {
    // Another build has another page, and drafts outlive a reload.
    if (status && (project.peek() ?? status).version !== status.version) location.reload();
    project.value = status ?? project.peek();
  }, [status]);
  const View = components[view.value];
  const title = [opened.value ?? capital(view.value), status?.project ?? "Crumbs"].join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
  // An edit must not reach issues that have gone out of sight.
  useLayoutEffect(() => select([]), [view.value, JSON.stringify(chosen.value), query.value.get("show")]);
  if (locked) return <Locked />;
  return (
    <div class="app">
      <AppCommands />
      <IssueCommands />
      <Sidebar />
      <div class="stage">
        <Banners />
        <div class={`panes ${opened.value ? "split" : ""}`}>
          <main>
            <View />
            <SelectionBar />
          </main>
          {opened.value && <IssuePanel id={opened.value} />}
        </div>
      </div>
      <Toast />
      {creating.value && <NewIssue />}
      {helping.value && <Help />}
      {picker.value && <Picker key={picker.value} choice={picker.value} />}
    </div>
  );
}
