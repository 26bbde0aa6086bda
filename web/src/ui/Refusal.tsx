import { capital } from "../state/format";
import { CommandLine } from "./CommandLine";
import { Icon } from "./Icon";

/** Says what the server refused, why, and what to do next. */
export function Refusal({ failure }: { failure: { message: string; hint?: string } }) {
  const [, advice = failure.hint, line] = failure.hint?.match(/^(.*?:) (cr .*)$/) ?? [];
  return (
    <div class="refusal" role="alert">
      <Icon name="alert" />
      <div>
        <p>{failure.message}</p>
        {advice && (
          <p class="hint">
            {capital(advice)} {line && <CommandLine line={line} />}
          </p>
        )}
      </div>
    </div>
  );
}
