import "./board.css";
import { ViewHeader } from "../../shell/ViewHeader";
import { useCommands } from "../../state/commands";
import { editable } from "../../state/project";
import { go, href, query } from "../../state/route";
import { pointed } from "../../state/selection";
import { Segments } from "../../ui/Segments";
import { Columns } from "./Columns";
import { Lanes } from "./Lanes";
import { shift } from "./move";

export function BoardView() {
  const lanes = query.value.get("as") === "lanes";
  const when = () => editable.value && !!pointed.value;
  useCommands([
    { label: "Switch lanes by epic on or off", group: "View", keys: ["v"], run: () => go(href({ as: lanes ? null : "lanes" })) },
    { label: "Move the card left", group: "View", keys: ["[", "Shift+ArrowLeft"], when, run: () => shift(-1) },
    { label: "Move the card right", group: "View", keys: ["]", "Shift+ArrowRight"], when, run: () => shift(1) },
  ]);
  return (
    <>
      <ViewHeader narrows="search">
        <Segments
          label="Layout"
          param="as"
          current={lanes ? "lanes" : "columns"}
          choices={{ columns: "Columns", lanes: "Lanes by epic" }}
        />
      </ViewHeader>
      {lanes ? <Lanes /> : <Columns />}
    </>
  );
}
