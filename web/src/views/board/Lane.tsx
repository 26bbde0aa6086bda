import type { Result } from "../../api/types";
import { heading, number } from "../../state/format";
import { href, issueHref } from "../../state/route";
import { Icon } from "../../ui/Icon";
import { Card } from "./Card";
import { dropTarget } from "./move";
import { cardHeight, stages } from "./stages";

export const cardsPerCell = 3;

const [titleHeight, moreHeight] = [50, 28];

export const laneHeight = (depth: number) =>
  titleHeight + Math.min(depth, cardsPerCell) * cardHeight + (depth > cardsPerCell ? moreHeight : 0);

interface Props {
  lane: Result<"lanes">["lanes"][number];
  top: number;
  height: number;
}

export function Lane({ lane: { epic, totals, cards }, top, height }: Props) {
  const whole = href({ as: null, ...(epic ? { epic: epic.id } : { no_epic: "true" }) });
  return (
    <div class="lane" data-epic={epic?.id ?? ""} style={{ top: `${top}px`, height: `${height}px` }}>
      <h3>
        <Icon name="epic" />
        {epic ? (
          <a class="clip" href={issueHref(epic.id)}>
            {epic.title} <span class="id">{epic.id}</span>
          </a>
        ) : (
          "In no epic"
        )}
        <span class="count">
          {number(totals.at(-1) ?? 0)} of {number(totals.reduce((sum, n) => sum + n, 0))} done
        </span>
      </h3>
      <div class="cells">
        {stages.map((stage, column) => {
          const rows = cards.filter((card) => card.stage === stage);
          const left = (totals[column] ?? 0) - rows.length;
          return (
            <div key={stage} class="cell" data-cell={stage} {...dropTarget(stage, epic?.id ?? "")}>
              <ul class="cards" aria-label={heading(stage)} style={{ height: `${rows.length * cardHeight}px` }}>
                {rows.map((row, i) => (
                  <Card key={row.id} row={row} index={i} />
                ))}
              </ul>
              {left > 0 && (
                <a class="button quiet more" href={whole}>
                  {number(left)} more
                </a>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
