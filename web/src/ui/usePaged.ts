import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useQuery } from "../api/query";
import { type Params, type Row, rowFields } from "../api/types";
import { number } from "../state/format";
import { useWindow } from "./useWindow";

/** Gives back the same object for a row that has not changed, so that it is not drawn again. */
function useSameRows(fresh: Row[] | undefined) {
  const known = useRef(new Map<string, Row>());
  return useMemo(() => {
    const before = known.current;
    known.current = new Map(
      fresh?.map((row) => [JSON.stringify(row), row] as const).map(([text, row]) => [text, before.get(text) ?? row]),
    );
    return [...known.current.values()];
  }, [fresh]);
}

/** A list of any length, of which the page holds only the part around what is on screen. */
export function usePaged(params: Params<"page">, rowHeight: number) {
  const step = Math.ceil(innerHeight / rowHeight);
  const offset = useRef(0);
  const { data, asked, failure } = useQuery("page", { ...params, offset: offset.current, limit: 4 * step, fields: rowFields });
  const total = data?.total ?? 0;
  const { ref, list, items } = useWindow<HTMLDivElement>(total, () => rowHeight, Math.ceil(150 / rowHeight));
  const wanted = Math.max(0, Math.floor((items[0]?.index ?? 0) / step) - 1) * step;
  useLayoutEffect(() => {
    if (offset.current === wanted) return;
    offset.current = wanted;
    list.options.onChange(list, false);
  });
  // Another list starts at its top, and folding a branch is not another.
  useLayoutEffect(() => ref.current?.scrollTo({ top: 0 }), [JSON.stringify({ ...params, fold: 0 })]);
  const rows = useSameRows(data?.rows);
  const first = asked?.offset ?? 0;
  return {
    ref,
    items,
    total,
    failure,
    loaded: !!data,
    /** The total as text. A search stops counting a little past its page. */
    count: data ? number(total) + (data.more ? "+" : "") : "",
    height: total * rowHeight,
    pageSize: step - 3,
    rowAt: (index: number) => rows[index - first],
    indexOf: (id: string) => {
      const at = rows.findIndex((row) => row.id === id);
      return at < 0 ? undefined : first + at;
    },
    reveal: (index: number) => list.scrollToIndex(index),
  };
}

export type Paged = ReturnType<typeof usePaged>;
