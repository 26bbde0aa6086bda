import { useEffect, useState } from "preact/hooks";
import type { Layout, Shape } from "./shape";

/** Lays a graph out in a worker. A change of status leaves its shape, and so its layout, as it is. */
export function useLayout(shape: Omit<Shape, "room">, width: () => number) {
  const [layout, setLayout] = useState<Layout>();
  const text = JSON.stringify(shape);
  useEffect(() => {
    const worker = new Worker(new URL("./layout.ts", import.meta.url), { type: "module" });
    worker.onmessage = (event: MessageEvent<Layout>) => setLayout(event.data);
    worker.postMessage({ ...JSON.parse(text), room: { width: width() } });
    return () => worker.terminate();
  }, [text]);
  return layout;
}
