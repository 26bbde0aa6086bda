import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { type Params, rowFields } from "../../api/types";
import { criteria } from "../../state/filters";
import { More } from "../../ui/More";

/** The first few issues of a list, within the view's filters, and the button that brings more. */
export function useRows(params: Params<"page">, few: number) {
  const [limit, setLimit] = useState(few);
  const { data, failure } = useQuery("page", { ...criteria.value, ...params, limit, fields: rowFields });
  const more = data && <More left={data.total - data.rows.length} onClick={() => setLimit(limit * 4)} />;
  return { rows: data?.rows ?? [], total: data?.total, failure, more };
}
