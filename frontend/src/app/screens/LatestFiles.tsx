import { Button } from "../../ui/controls";
import { Badge, Card, Empty } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { counted, joined, number, percent } from "../../ui/wording";
import { useWorkspace } from "../workspace";
import { NewProblems } from "./NewProblems";

/** What the latest files changed, and what is new in them and waits for a decision. */
export function LatestFiles() {
  const { tree, entries, address } = useWorkspace();
  const { news } = tree;
  if (!news) return null;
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
  const hint = joined(
    [
      `${news.files.join(", ")} brought ${counted(news.reviews, "new review")}.`,
      news.repeated > 0 &&
        `The project already had ${counted(news.repeated, "row")}, counted once.`,
    ],
    " ",
  );
  return (
    <Card title="What the latest files changed" id="news" hint={hint}>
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
        <NewProblems />
      </div>
    </Card>
  );
}
