import "./now.css";
import { useQuery } from "../../api/query";
import { ViewHeader } from "../../shell/ViewHeader";
import { NoIssues } from "../../ui/NoIssues";
import { useSpatialKeys } from "../../ui/useSpatialKeys";
import { AtWork } from "./AtWork";
import { NeedsYou } from "./NeedsYou";
import { SinceLastVisit } from "./SinceLastVisit";
import { Tallies } from "./Tallies";
import { UpNext } from "./UpNext";

export function NowView() {
  const { data: stats } = useQuery("stats", {});
  useSpatialKeys();
  return (
    <>
      <ViewHeader narrows="criteria" />
      <div class="scroller">
        {stats?.total === 0 ? (
          <NoIssues />
        ) : (
          <div class="now">
            <Tallies />
            <div class="fleet">
              <NeedsYou />
              <AtWork />
              <UpNext />
            </div>
            <SinceLastVisit />
          </div>
        )}
      </div>
    </>
  );
}
