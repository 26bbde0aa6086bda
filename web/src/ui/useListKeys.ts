import { useCommands } from "../state/commands";
import { select, selection } from "../state/selection";
import type { useCursor } from "./useCursor";
import type { Paged } from "./usePaged";

export function useListKeys(paged: Paged, cursor: ReturnType<typeof useCursor>, active = true) {
  const extend = (step: number) => {
    const from = cursor.row();
    cursor.moveBy(step);
    select([...selection.value, ...[from, cursor.row()].flatMap((row) => row?.id ?? [])]);
  };
  useCommands(
    active
      ? [
          { label: "Down", group: "Move", keys: ["j", "ArrowDown"], run: () => cursor.moveBy(1) },
          { label: "Up", group: "Move", keys: ["k", "ArrowUp"], run: () => cursor.moveBy(-1) },
          { label: "Select downwards", group: "Move", keys: ["J", "Shift+ArrowDown"], run: () => extend(1) },
          { label: "Select upwards", group: "Move", keys: ["K", "Shift+ArrowUp"], run: () => extend(-1) },
          { label: "A page down", group: "Move", keys: ["PageDown"], run: () => cursor.moveBy(paged.pageSize) },
          { label: "A page up", group: "Move", keys: ["PageUp"], run: () => cursor.moveBy(-paged.pageSize) },
          { label: "First", group: "Move", keys: ["Home"], run: () => cursor.moveTo(0) },
          { label: "Last", group: "Move", keys: ["End"], run: () => cursor.moveTo(paged.total - 1) },
        ]
      : [],
  );
}
