import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { SearchBox } from "../../ui/controls";
import { Badge, Empty } from "../../ui/layout";
import { folded } from "../../ui/search";
import { number } from "../../ui/wording";
import type { TreeNode } from "../api/types";
import { focusIsLost, press, useKeys } from "../keys";
import { useWorkspace } from "../workspace";

/** Stands for the complaints that have no problem. */
export const UNPLACED = "(unplaced)";

interface Line
  extends Pick<TreeNode, "id" | "name" | "reviews">,
    Partial<Omit<TreeNode, "id" | "name" | "reviews">> {
  parent?: string;
  expanded?: boolean | undefined;
}

interface Props {
  chosen: string;
  onChoose(id: string): void;
  /** Go on to its quotes. */
  onEnter(): void;
}

export function focusTree() {
  document.querySelector<HTMLElement>('#tree [tabindex="0"]')?.focus();
}

export function TreeView({ chosen, onChoose, onEnter }: Props) {
  const { tree } = useWorkspace();
  const [collapsed, setCollapsed] = useState<readonly string[]>([]);
  const [filter, setFilter] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const fits = ({ name }: TreeNode) => folded(name).includes(folded(filter.trim()));
  const lines = tree.themes.flatMap((theme): Line[] => {
    const children = theme.children.filter((child) => fits(theme) || fits(child));
    const expanded =
      !collapsed.includes(theme.id) || Boolean(filter) || children.some(({ id }) => id === chosen);
    if (!children.length) return fits(theme) ? [theme] : [];
    const shown = expanded ? children : [];
    return [{ ...theme, expanded }, ...shown.map((child) => ({ ...child, parent: theme.id }))];
  });
  if (!filter) lines.unshift({ id: UNPLACED, name: "Unsorted complaints", reviews: tree.unplaced });
  const place = lines.findIndex(({ id }) => id === chosen);
  const line = lines[place];

  useLayoutEffect(() => {
    const frame = list.current;
    const item = frame?.querySelector<HTMLElement>('[aria-selected="true"]');
    if (!frame || !item) return;
    // scrollIntoView would move the page too, and take the quotes out of sight.
    const least = item.offsetTop + item.offsetHeight - frame.clientHeight;
    frame.scrollTop = Math.min(item.offsetTop, Math.max(least, frame.scrollTop));
    if (frame.contains(document.activeElement) || document.activeElement?.closest("nav"))
      item.focus({ preventScroll: true });
  }, [chosen, place]);
  useLayoutEffect(() => {
    if (focusIsLost())
      list.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  }, [chosen, line?.parent]);
  useKeys({ "/": () => document.getElementById("tree-filter")?.focus() });

  const goTo = (index: number) => () => lines[index] && onChoose(lines[index].id);
  function toggle({ id, expanded }: Line) {
    setCollapsed(expanded ? [...collapsed, id] : collapsed.filter((each) => each !== id));
  }
  const keys = {
    ArrowDown: goTo(place + 1),
    ArrowUp: goTo(place - 1),
    Home: goTo(0),
    End: goTo(lines.length - 1),
    ArrowLeft: () => (line?.parent ? onChoose(line.parent) : line?.expanded && toggle(line)),
    ArrowRight: () => (line?.expanded === false ? toggle(line) : onEnter()),
    Enter: onEnter,
  };
  // An edit may remove what had the focus, and the arrows should work all the same.
  useKeys(keys, undefined, focusIsLost);
  function leaveFilter(event: Event) {
    event.preventDefault();
    const first = tree.themes.flatMap((theme) => [theme, ...theme.children]).find(fits);
    focusTree();
    if (filter && first) onChoose(first.id);
  }
  return (
    <>
      <form onSubmit={leaveFilter}>
        <SearchBox
          id="tree-filter"
          label="Find a theme or problem"
          value={filter}
          onChange={setFilter}
        />
      </form>
      <p class="spread muted small" aria-hidden="true">
        <span>Themes and their problems</span>
        <span>Reviews</span>
      </p>
      {!lines.length && <Empty>No name has these words.</Empty>}
      <div
        id="tree"
        role="tree"
        aria-label="Themes and problems"
        ref={list}
        onKeyDown={(event) => press(keys, event)}
      >
        {lines.map((each, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys
          <div
            key={each.id}
            role="treeitem"
            class={`${each.kind ?? "unplaced"} ${each.ignored ? "ignored" : ""}`}
            aria-level={each.parent ? 2 : 1}
            aria-expanded={each.expanded}
            aria-selected={each.id === chosen}
            tabIndex={index === Math.max(0, place) ? 0 : -1}
            onClick={({ target }) => {
              if (target instanceof Element && target.matches(".twist")) toggle(each);
              onChoose(each.id);
            }}
          >
            <i class="twist" />
            <span class="name" dir="auto">
              {each.name}
            </span>
            {each.kind === "request" && <Badge>request</Badge>}
            {each.suggested && !each.ignored && <Badge tone="negative">new</Badge>}
            {each.checked && <Badge tone="positive">checked</Badge>}
            <span class="tally">{each.ignored ? "ignored" : number(each.reviews)}</span>
          </div>
        ))}
      </div>
    </>
  );
}
