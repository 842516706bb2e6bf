import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./controls";
import { number } from "./wording";

const PAGE = 50;

interface Props<Item> {
  items: readonly Item[];
  first: number;
  /** Returns one element. */
  children(item: Item, index: number): VNode;
}

/** Shows `first` items, and more on request. In print it says how many it leaves out. */
export function Paged<Item>({ items, first, children }: Props<Item>) {
  const [added, setAdded] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const resumeAt = useRef(-1);
  useLayoutEffect(() => {
    const next = list.current?.children[resumeAt.current];
    resumeAt.current = -1;
    if (!(next instanceof HTMLElement)) return;
    next.tabIndex = -1;
    next.focus();
  });
  const shown = items.slice(0, first + added);
  const left = items.length - shown.length;
  function showMore() {
    resumeAt.current = shown.length;
    setAdded(added + PAGE);
  }
  return (
    <div>
      <div ref={list}>{shown.map(children)}</div>
      {left > 0 && (
        <>
          <Button class="button small more screen-only" onClick={showMore}>
            Show more ({number(left)} left)
          </Button>
          <p class="muted print-only">{number(left)} more are not printed.</p>
        </>
      )}
    </div>
  );
}
