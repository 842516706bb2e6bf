import type { ComponentChildren } from "preact";
import { Button } from "../../ui/controls";
import { counted, joined, number } from "../../ui/wording";
import { useReport } from "../context";
import { NO_FILTERS } from "../model/view";

export function Header({ title, children }: { title: string; children: ComponentChildren }) {
  const { data, address } = useReport();
  const { total, unreadable } = data.rows;
  const leftOut = total - data.facts.length;
  const reviews = joined([counted(data.facts.length, "review"), data.source], " from ");
  function showUnread() {
    address.go({ ...NO_FILTERS, kind: "unread", search: "" });
    // After the sections above have taken their new heights.
    requestAnimationFrame(() => {
      const menu = document.getElementById("kind");
      menu?.focus({ preventScroll: true });
      menu?.closest("section")?.scrollIntoView();
    });
  }
  return (
    <header class="page-head">
      <div>
        <h1>{title}</h1>
        <p class="muted">
          {joined(
            [reviews, data.extent, leftOut > 0 && `${counted(leftOut, "row")} left out`],
            " · ",
          )}
          {unreadable > 0 && (
            <>
              ,{" "}
              <Button class="link underlined" onClick={showUnread}>
                {number(unreadable)} for their language
              </Button>
            </>
          )}
          {leftOut > 0 && " (see the notes)"}
        </p>
      </div>
      <div class="controls">{children}</div>
    </header>
  );
}
