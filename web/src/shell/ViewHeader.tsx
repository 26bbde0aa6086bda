import type { ComponentChildren } from "preact";
import { capital } from "../state/format";
import { view } from "../state/route";
import { FilterBar } from "./FilterBar";
import { SearchBox } from "./SearchBox";

interface Props {
  count?: string;
  /** What the view can be narrowed by. */
  narrows?: "criteria" | "search";
  /** The view's own controls. */
  children?: ComponentChildren;
}

export function ViewHeader({ count, narrows, children }: Props) {
  return (
    <div class="view-header">
      <h1>{capital(view.value)}</h1>
      {count && <span class="count total">{count}</span>}
      {narrows && <FilterBar withLane={narrows === "search"} />}
      <span class="spacer" />
      {narrows === "search" && <SearchBox />}
      {children}
    </div>
  );
}
