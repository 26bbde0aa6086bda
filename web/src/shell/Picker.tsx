import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { asFailure, type Failure } from "../api/rpc";
import { useSubmit } from "../edit/useSubmit";
import { type Choice, type Option, picker } from "../state/picker";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Keys } from "../ui/Keys";
import { Refusal } from "../ui/Refusal";

const size = { width: 340, height: 380, margin: 8 };

/** Typing narrows the options, so any beyond these can still be reached. */
const mostShown = 200;

function placeBy(anchor: DOMRect) {
  const left = `${Math.max(size.margin, Math.min(anchor.left, innerWidth - size.width - size.margin))}px`;
  const below = anchor.bottom + size.height < innerHeight || anchor.top < size.height;
  return below ? { left, top: `${anchor.bottom + 4}px` } : { left, top: "auto", bottom: `${innerHeight - anchor.top + 4}px` };
}

export function Picker({ choice }: { choice: Choice & { anchor?: DOMRect } }) {
  const [typed, setTyped] = useState("");
  const [found, setFound] = useState<{ options?: Option[]; failure?: Failure }>({});
  const [active, setActive] = useState(0);
  const { failure, submit, forget } = useSubmit();
  const list = useRef<HTMLDivElement>(null);
  // Enter may come before the options for what was typed do, and must wait for those.
  const latest = useMemo(() => new Map<string, Promise<Option[]>>(), []);
  const optionsFor = (text: string) => latest.get(text) ?? latest.set(text, Promise.resolve(choice.options(text))).get(text);

  useLayoutEffect(() => {
    let current = true;
    optionsFor(typed)?.then(
      (options) => current && setFound({ options }),
      (error) => current && setFound({ failure: asFailure(error) }),
    );
    return () => {
      current = false;
    };
  }, [typed]);
  useEffect(() => list.current?.children[active]?.scrollIntoView({ block: "nearest" }), [active]);

  const close = () => {
    if (picker.peek() === choice) picker.value = null;
  };
  const choose = (option: Option | undefined | Promise<Option | undefined>) =>
    submit(async () => {
      const chosen = await option;
      if (!chosen) return;
      await chosen.run();
      close();
    });
  const options = found.options?.slice(0, mostShown) ?? [];
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive((active + step + options.length) % Math.max(1, options.length));
    else if (event.key === "Enter" && !event.isComposing)
      void choose(optionsFor(event.currentTarget.value)?.then((all) => all[active]));
    else return;
    event.preventDefault();
  };
  const refusal = failure ?? found.failure;
  return (
    <Dialog
      label={choice.title}
      kind={choice.anchor ? "picker anchored" : "picker"}
      style={choice.anchor && placeBy(choice.anchor)}
      onClose={close}
    >
      <h2 class="clip">{choice.title}</h2>
      <input
        role="combobox"
        aria-label={choice.title}
        aria-expanded={options.length > 0}
        aria-controls="options"
        aria-activedescendant={options[active] && `option-${active}`}
        autocomplete="off"
        spellcheck={false}
        placeholder={choice.placeholder ?? "Type to narrow"}
        value={typed}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setActive(0);
          forget();
        }}
      />
      {refusal && <Refusal failure={refusal} />}
      <div ref={list} id="options" role="listbox" aria-label="Options" hidden={options.length === 0}>
        {options.map((option, i) => (
          <button
            key={`${i}${option.label}`}
            type="button"
            id={`option-${i}`}
            role="option"
            tabIndex={-1}
            aria-selected={i === active}
            onPointerMove={() => setActive(i)}
            onClick={() => choose(option)}
          >
            {option.icon && (
              <span class="slot" aria-hidden="true">
                {option.icon}
              </span>
            )}
            <span class="clip">{option.label}</span>
            {option.checked && <Icon name="check" />}
            {option.detail && <span class="id">{option.detail}</span>}
            {option.keys && <Keys keys={option.keys} />}
          </button>
        ))}
      </div>
      {found.options?.length === 0 && <p class="none">{typed ? "Nothing matches." : "Type a value."}</p>}
    </Dialog>
  );
}
