import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { go, issueHref, opened } from "../state/route";
import { focusIsInPanel, pointed } from "../state/selection";
import type { Paged } from "./usePaged";

/** A place in a list. It stays on its issue when rows move, and in its place when the issue leaves. */
export function useCursor(paged: Paged, active = true) {
  const [, redraw] = useState({});
  const cursor = useRef<{ index: number; id?: string; moved: boolean }>({ index: -1, moved: false }).current;
  cursor.index = Math.min((cursor.id ? paged.indexOf(cursor.id) : undefined) ?? cursor.index, paged.total - 1);
  const row = paged.rowAt(cursor.index);
  cursor.id = row?.id ?? cursor.id;
  const id = active && cursor.index >= 0 ? cursor.id : undefined;

  useLayoutEffect(() => {
    if (!id) return;
    pointed.value = id;
    return () => {
      if (pointed.peek() === id) pointed.value = null;
    };
  }, [id]);

  // The row that a key has moved to may be fetched or drawn only later.
  useLayoutEffect(() => {
    const link = cursor.moved && row && paged.ref.current?.querySelector<HTMLElement>("[data-cursor=true] a.open");
    if (!link) return;
    cursor.moved = false;
    if (opened.peek()) go(issueHref(row.id), true);
    if (!focusIsInPanel()) link.focus({ preventScroll: true });
  });

  const place = (index: number, moved: boolean) => {
    Object.assign(cursor, { index, id: paged.rowAt(index)?.id, moved });
    if (active) pointed.value = cursor.id ?? null;
    redraw({});
  };
  const moveTo = (index: number) => {
    if (paged.total === 0) return;
    place(Math.max(0, Math.min(index, paged.total - 1)), true);
    paged.reveal(cursor.index);
  };
  return {
    index: active ? cursor.index : -1,
    row: () => paged.rowAt(cursor.index),
    moveTo,
    moveBy: (step: number) => moveTo(cursor.index + step),
    pointAt: (index: number) => index !== cursor.index && place(index, false),
  };
}
