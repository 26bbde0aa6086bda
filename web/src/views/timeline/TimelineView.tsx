import "./timeline.css";
import { useQuery } from "../../api/query";
import { ViewHeader } from "../../shell/ViewHeader";
import { criteria } from "../../state/filters";
import { dollars, number } from "../../state/format";
import { query } from "../../state/route";
import { NoIssues } from "../../ui/NoIssues";
import { Refusal } from "../../ui/Refusal";
import { Segments } from "../../ui/Segments";
import { useSpatialKeys } from "../../ui/useSpatialKeys";
import { ByEpic } from "./ByEpic";
import { Chart } from "./Chart";
import { Tracks } from "./Tracks";

const ranges = { "1h": "Hour", "1d": "Day", "1w": "Week", "30d": "Month", all: "All" };

export function TimelineView() {
  const range = query.value.get("last") ?? "all";
  const { data, failure } = useQuery("timeline", { ...criteria.value, ...(range !== "all" && { last: range }) });
  useSpatialKeys();
  return (
    <>
      <ViewHeader narrows="criteria">
        <Segments label="How far back" param="last" current={range} choices={ranges} />
      </ViewHeader>
      <div class="scroller">
        {failure && <Refusal failure={failure} />}
        {data?.points.at(-1)?.filed === 0 && <NoIssues />}
        {!!data?.points.at(-1)?.filed && (
          <div class="timeline">
            <div class="charts">
              <Chart
                title="Burn-up"
                empty="Nothing was filed."
                points={data.points}
                spell={number}
                lines={[
                  ["filed", "filed", "--text-soft"],
                  ["closed", "closed", "--done"],
                ]}
              />
              <Chart
                title="Rework"
                empty="No review has sent work back, and no phase has failed."
                points={data.points}
                spell={number}
                lines={[
                  ["failed", "phases failed", "--bad"],
                  ["reworked", "sent back", "--progress"],
                ]}
              />
              <Chart
                title="Cost"
                empty="No cost is recorded. cr run reads it from agents, and cr phase takes --cost."
                points={data.points}
                spell={dollars}
                lines={[["cost_usd", "spent", "--review"]]}
              />
            </div>
            <Tracks timeline={data} />
            <ByEpic since={range === "all" ? data.from : range} />
          </div>
        )}
      </div>
    </>
  );
}
