import { useLayoutEffect, useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { rowFields } from "../../api/types";
import { chosen } from "../../state/filters";
import { number } from "../../state/format";
import { NoIssues } from "../../ui/NoIssues";
import { Refusal } from "../../ui/Refusal";
import { useSpatialKeys } from "../../ui/useSpatialKeys";
import { useWindow } from "../../ui/useWindow";
import { ColumnTitle } from "./ColumnTitle";
import { cardsPerCell, Lane, laneHeight } from "./Lane";

const step = 6;

export function Lanes() {
  const [offset, setOffset] = useState(0);
  const limit = 2 * step + Math.ceil(innerHeight / laneHeight(1));
  const { data, asked, failure } = useQuery("lanes", { ...chosen.value, offset, limit, cards: cardsPerCell, fields: rowFields });
  const depths = data?.depths ?? [];
  const { ref, list, items } = useWindow<HTMLDivElement>(depths.length, (index) => laneHeight(depths[index] ?? 0), 2);
  useLayoutEffect(() => list.measure(), [depths.join()]);
  const wanted = Math.floor((items[0]?.index ?? 0) / step) * step;
  useLayoutEffect(() => setOffset(wanted), [wanted]);
  useSpatialKeys();
  return (
    <div ref={ref} class="scroller lanes">
      {failure && <Refusal failure={failure} />}
      {data && depths.length === 0 && <NoIssues />}
      {data && depths.length > 0 && (
        <>
          <div class="cells titles">
            {data.columns.map(({ stage, total }) => (
              <ColumnTitle key={stage} stage={stage} count={number(total)} />
            ))}
          </div>
          <div class="stack" style={{ height: `${list.getTotalSize()}px` }}>
            {items.map(({ index, start, size }) => {
              const lane = data.lanes[index - (asked?.offset ?? 0)];
              return lane && <Lane key={lane.epic?.id ?? ""} lane={lane} top={start} height={size} />;
            })}
          </div>
        </>
      )}
    </div>
  );
}
