import { useLayoutEffect, useState } from "preact/hooks";
import { Button, SearchBox } from "../../ui/controls";
import { Card, Empty, Note } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { counted, number } from "../../ui/wording";
import type { Matches, Quote, Quotes } from "../api/types";
import { ThemeMenu } from "../correct/AddProblem";
import { MoveQuotes } from "../correct/pickers";
import { useLoad } from "../loading";
import { FormDialog } from "../parts/dialogs";
import { TextField } from "../parts/fields";
import { findingsOf, QuoteLine } from "../parts/quotes";
import { Blank, Loaded } from "../parts/states";
import { useWorkspace } from "../workspace";

/** For each finding that was judged, whether it was accepted. */
type Verdicts = ReadonlyMap<number | null, boolean>;

const complains = ({ sentiment }: Quote) => sentiment === "negative";

interface ListProps {
  title: string;
  id: string;
  none: string;
  query: string;
  matches: Quotes;
  verdicts: Verdicts;
  judge(quotes: readonly Quote[], accepted: boolean): void;
}

function MatchList({ title, id, none, query, matches, verdicts, judge }: ListProps) {
  const { total, reviews } = matches;
  const quotes = [...matches.quotes].sort((a, b) => Number(complains(b)) - Number(complains(a)));
  const all = total > 1 && (
    <>
      <Button class="button small quiet" onClick={() => judge(quotes, true)}>
        Accept all
      </Button>
      <Button class="button small quiet" onClick={() => judge(quotes, false)}>
        Reject all
      </Button>
    </>
  );
  return (
    <Card title={title} id={id} hint={counted(reviews, "review")} controls={all}>
      {!total && <Empty>{none}</Empty>}
      <Paged items={quotes} first={10}>
        {(quote) => (
          <QuoteLine quote={quote} words={query}>
            {quote.finding !== null && (
              <div class="segments">
                {[true, false].map((accepted) => (
                  <Button
                    class={`button small ${accepted ? "" : "refusing"}`}
                    aria-pressed={verdicts.get(quote.finding) === accepted}
                    onClick={() => judge([quote], accepted)}
                  >
                    {accepted ? "Accept" : "Reject"}
                  </Button>
                ))}
              </div>
            )}
          </QuoteLine>
        )}
      </Paged>
      {quotes.length < total && (
        <Note>
          These are the first {number(quotes.length)} of {counted(total, "quote")}.
        </Note>
      )}
    </Card>
  );
}

function Results({ query, exact, near }: Matches & { query: string }) {
  const { edit, openNode } = useWorkspace();
  const [verdicts, setVerdicts] = useState<Verdicts>(() => {
    const complaints = exact.quotes.filter(complains);
    return new Map(findingsOf(complaints).map((finding) => [finding, true]));
  });
  const [keeping, setKeeping] = useState(false);
  const [moving, setMoving] = useState(false);
  const [name, setName] = useState(query.replaceAll('"', ""));
  const [theme, setTheme] = useState("");
  const judged = (verdict: boolean) =>
    [...exact.quotes, ...near.quotes].filter(({ finding }) => verdicts.get(finding) === verdict);
  const [accepted, rejected] = [judged(true), judged(false)];
  const judge: ListProps["judge"] = (quotes, verdict) =>
    setVerdicts(new Map([...verdicts, ...findingsOf(quotes).map((f) => [f, verdict] as const)]));
  async function keep() {
    const saved = await edit({
      op: "add",
      name: name.trim(),
      theme: theme || null,
      findings: findingsOf(accepted),
      rejected: findingsOf(rejected),
    });
    const id = saved?.created.at(-1);
    if (id) openNode(id);
    return saved;
  }
  if (!exact.total && !near.total)
    return (
      <Blank title="Nobody seems to say that">
        <p class="muted">Try fewer words, or the words that a customer would use.</p>
      </Blank>
    );
  const shared = { query, verdicts, judge };
  return (
    <div class="stack">
      <MatchList
        title="Exact matches"
        id="exact"
        none="No review has these words."
        matches={exact}
        {...shared}
      />
      <MatchList
        title="Near in meaning"
        id="near"
        none="Nothing else comes close."
        matches={near}
        {...shared}
      />
      <div class="card spread tally-bar">
        <p role="status">
          <b>{counted(new Set(accepted.map(({ row }) => row)).size, "review")}</b> accepted
        </p>
        <div class="actions">
          <Button disabled={!accepted.length} onClick={() => setMoving(true)}>
            Add to a problem…
          </Button>
          <Button
            class="button primary"
            disabled={!accepted.length}
            onClick={() => setKeeping(true)}
          >
            Keep as a problem
          </Button>
        </div>
      </div>
      {moving && <MoveQuotes quotes={accepted} onClose={() => setMoving(false)} />}
      {keeping && (
        <FormDialog
          title="Keep as a problem"
          action="Keep"
          onSubmit={keep}
          onClose={() => setKeeping(false)}
        >
          <TextField label="Name" value={name} onChange={setName} required />
          <ThemeMenu value={theme} onChange={setTheme} />
          <Note>
            The quotes that you accepted move to it, and those that you rejected stay out. Others
            much like them may join, now and in later files.
          </Note>
        </FormDialog>
      )}
    </div>
  );
}

export function Search() {
  const { client, tree, address } = useWorkspace();
  const query = address.choices.query ?? "";
  const [typed, setTyped] = useState(query);
  const load = useLoad(
    async () => (query ? { query, ...(await client.search(query)) } : undefined),
    [query, tree.revision],
  );
  useLayoutEffect(() => setTyped(query), [query]);
  useLayoutEffect(() => document.getElementById("query")?.focus(), []);
  function submit(event: Event) {
    event.preventDefault();
    address.go({ query: typed.trim() });
  }
  return (
    <div class="narrow stack">
      <h1>Search</h1>
      <form class="search-form" onSubmit={submit}>
        <SearchBox
          id="query"
          label="What do you want to count?"
          value={typed}
          onChange={setTyped}
        />
        <button type="submit" class="button primary">
          Search
        </button>
      </form>
      {query ? (
        <Loaded load={load} words="Searching…">
          {(matches) => <Results key={matches.query} {...matches} />}
        </Loaded>
      ) : (
        <Blank title="How many people say…?">
          <p class="muted">
            Type a few words, such as “verification code”. You get the reviews that have them, and
            those that say the same in other words. Accept the right ones, and keep them as a
            problem.
          </p>
        </Blank>
      )}
    </div>
  );
}
