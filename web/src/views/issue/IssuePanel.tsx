import "./issue.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useQuery } from "../../api/query";
import { detailFields } from "../../api/types";
import { openPalette } from "../../shell/palette";
import { freshHref, go, href } from "../../state/route";
import { Icon } from "../../ui/Icon";
import { IconButton } from "../../ui/IconButton";
import { IssueLink } from "../../ui/IssueLink";
import { Refusal } from "../../ui/Refusal";
import { IssueBody } from "./IssueBody";

export function IssuePanel({ id }: { id: string }) {
  const { data, failure } = useQuery("show", { id, fields: detailFields });
  const [issue] = [data ?? []].flat();
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const before = document.activeElement;
    panel.current?.focus();
    return () => {
      const back = document.querySelector("main [data-cursor=true] a.open") ?? before;
      // The view is drawn again first, since on a narrow screen the panel has hidden it.
      queueMicrotask(() => back instanceof HTMLElement && back.focus({ preventScroll: true }));
    };
  }, []);
  // Another issue starts at its top.
  useLayoutEffect(() => panel.current?.scrollTo({ top: 0 }), [issue?.uid]);
  return (
    <aside ref={panel} class="panel" aria-label={`Issue ${id}`} tabIndex={-1}>
      <header>
        {issue?.parent && (
          <>
            <IssueLink id={issue.parent} />
            <Icon name="right" />
          </>
        )}
        <b class="id clip">{issue?.id ?? id}</b>
        <span class="spacer" />
        <a
          class="button quiet square"
          href={freshHref("graph", { root: id })}
          aria-label="Show in the graph"
          title="Show in the graph"
        >
          <Icon name="graph" />
        </a>
        <IconButton icon="more" label="More actions" onClick={openPalette} />
        <IconButton icon="close" label="Close the panel" onClick={() => go(href({ issue: null }))} />
      </header>
      {failure && <Refusal failure={failure} />}
      {issue && <IssueBody key={issue.uid} issue={issue} />}
    </aside>
  );
}
