import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Badge, Card, Empty } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { counted, joined, number, percent } from "../../ui/wording";
import { MergeInto } from "../correct/pickers";
import { type Entry, useWorkspace } from "../workspace";

/** What the latest files changed, and what is new in them and waits for a decision. */
export function LatestFiles() {
  const { tree, entries, edit, saving, address, openNode } = useWorkspace();
  const [merged, setMerged] = useState<Entry | null>(null);
  const { news } = tree;
  if (!news) return null;
  const suggested = [...entries.values()]
    .filter((entry) => entry.suggested && !entry.ignored)
    .sort((a, b) => b.reviews - a.reviews);
  const commonest = [...entries.values()]
    .filter(
      ({ kind, added, ignored, theme }) =>
        kind === "problem" && added && !ignored && !theme?.ignored,
    )
    .sort((a, b) => b.added - a.added)
    .slice(0, 3);
  const link = (id: string, name: string) => (
    <Button class="link" onClick={() => address.enter({ open: id, about: "complaints" })}>
      {name}
    </Button>
  );
  const keep = (some: Entry[]) => saving || edit({ op: "accept", ids: some.map(({ id }) => id) });
  const hint = joined(
    [
      `${news.files.join(", ")} brought ${counted(news.reviews, "new review")}.`,
      news.repeated > 0 &&
        `The project already had ${counted(news.repeated, "row")}, counted once.`,
    ],
    " ",
  );
  const keepAll = suggested.length > 1 && (
    <Button class="button small" onClick={() => keep(suggested)}>
      Keep all {suggested.length}
    </Button>
  );
  return (
    <Card title="What the latest files changed" id="news" hint={hint} controls={keepAll}>
      <div class="pair">
        <div>
          <h3>More or less common</h3>
          {!news.shifts.length && <Empty>No problem rose or fell by more than chance.</Empty>}
          <Paged items={news.shifts} first={4}>
            {({ id, name, before, after }) => (
              <div key={id} class="row spread">
                <span>
                  {link(id, name)}{" "}
                  <Badge tone={after > before ? "negative" : "positive"}>
                    {after > before ? "rose" : "fell"}
                  </Badge>
                </span>
                <small>
                  {percent(before)} → <b>{percent(after)}</b> of reviews
                </small>
              </div>
            )}
          </Paged>
          {commonest.length > 0 && <h3>Commonest in the new reviews</h3>}
          {commonest.map(({ id, name, added }) => (
            <div key={id} class="row spread">
              {link(id, name)}
              <small>
                <b>{number(added)}</b> of {number(news.reviews)}
              </small>
            </div>
          ))}
        </div>
        <div>
          <h3>New, and waiting for your decision</h3>
          {!suggested.length && <Empty>Nothing waits for a decision.</Empty>}
          <Paged items={suggested} first={4}>
            {(entry) => (
              <div key={entry.id} class="quote-line">
                <div>
                  <Button class="link" onClick={() => openNode(entry.id)}>
                    {entry.name}
                  </Button>
                  <small class="quote-facts">
                    {entry.kind} · {counted(entry.reviews, "review")}
                  </small>
                </div>
                <div class="actions screen-only">
                  <Button class="button small" onClick={() => keep([entry])}>
                    Keep
                  </Button>
                  <Button class="button small" onClick={() => setMerged(entry)}>
                    Merge…
                  </Button>
                  <Button
                    class="button small"
                    onClick={() => saving || edit({ op: "ignore", id: entry.id, ignored: true })}
                  >
                    Ignore
                  </Button>
                </div>
              </div>
            )}
          </Paged>
        </div>
      </div>
      {merged && <MergeInto entry={merged} onClose={() => setMerged(null)} />}
    </Card>
  );
}
