import { toast } from "../state/toasts";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Refusal } from "../ui/Refusal";

function dismiss() {
  toast.value = null;
}

export function Toast() {
  const shown = toast.value;
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class="toast">
          {shown.failure ? (
            <Refusal failure={shown.failure} />
          ) : (
            <>
              <Icon name="check" />
              <p>{shown.text}</p>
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
