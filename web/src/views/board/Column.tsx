import { useLayoutEffect } from "preact/hooks";
import type { Failure } from "../../api/rpc";
import { chosen } from "../../state/filters";
import { heading } from "../../state/format";
import { useCursor } from "../../ui/useCursor";
import { useListKeys } from "../../ui/useListKeys";
import { usePaged } from "../../ui/usePaged";
import { useStable } from "../../ui/useStable";
import { Card } from "./Card";
import { ColumnTitle } from "./ColumnTitle";
import { dropTarget } from "./move";
import { cardHeight, whenEmpty } from "./stages";

interface Props {
  stage: string;
  /** Set for the column that has the cursor. */
  active?: { byKey: boolean };
  onPoint: () => void;
  onFound: (state: { any: boolean; failure?: Failure }) => void;
}

export function Column({ stage, active, onPoint, onFound }: Props) {
  const paged = usePaged({ ...chosen.value, stage }, cardHeight);
  const cursor = useCursor(paged, !!active);
  useListKeys(paged, cursor, !!active);
  const on = useStable({
    point: (index: number) => {
      onPoint();
      cursor.pointAt(index);
    },
  });
  const { loaded, failure } = paged;
  const any = paged.total > 0;
  useLayoutEffect(() => void ((loaded || failure) && onFound({ any, failure })), [loaded, any, failure]);
  // A cursor that arrives by key takes up its place in this column.
  useLayoutEffect(() => {
    if (!active?.byKey) return;
    cursor.moveBy(0);
    paged.ref.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active]);
  return (
    <section class="column" aria-label={heading(stage)} {...dropTarget(stage)}>
      <ColumnTitle stage={stage} count={paged.count} />
      <div ref={paged.ref} class="scroller">
        {loaded && !any && <p class="none">{whenEmpty[stage]}</p>}
        <ul class="cards" style={{ height: `${paged.height}px` }}>
          {paged.items.map(({ index }) => {
            const row = paged.rowAt(index);
            return row && <Card key={row.id} row={row} index={index} isCursor={index === cursor.index} on={on} />;
          })}
        </ul>
      </div>
    </section>
  );
}
