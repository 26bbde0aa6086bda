import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";

/** Says which of a long list's items are on screen, in the element that is given the ref. */
export function useWindow<E extends HTMLElement>(count: number, sizeOf: (index: number) => number, overscan = 8) {
  const ref = useRef<E>(null);
  const [, redraw] = useReducer<number, void>((n) => n + 1, 0);
  const options = {
    count,
    overscan,
    estimateSize: sizeOf,
    initialRect: { width: innerWidth, height: innerHeight },
    getScrollElement: () => ref.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => redraw(),
  };
  const [list] = useState(() => new Virtualizer<E, Element>(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => list._willUpdate());
  return { ref, list, items: list.getVirtualItems() };
}
