import { capital } from "../state/format";
import { dismiss, toast } from "../state/toasts";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Refusal } from "../ui/Refusal";

export function Toast() {
  const shown = toast.value;
  return (
    <div class="toasts" role="status">
      {shown && (
        <div key={shown} class={`toast ${shown.failure ? "" : "passing"}`} onAnimationEnd={dismiss}>
          {shown.failure ? (
            <Refusal failure={shown.failure} />
          ) : (
            <>
              <Icon name="check" />
              <div class="said">
                <p>{shown.text}</p>
                {shown.notes?.map((note) => (
                  <p key={note} class="none">
                    {capital(note)}.
                  </p>
                ))}
              </div>
            </>
          )}
          {shown.action && (
            <button type="button" class="button" onClick={shown.action.run}>
              {shown.action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
