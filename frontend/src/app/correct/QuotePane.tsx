import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Menu, SearchBox } from "../../ui/controls";
import { Empty } from "../../ui/layout";
import { counted, number } from "../../ui/wording";
import type { Edit, Kind, Quote, Sentiment } from "../api/types";
import { focusIsLost, press, useKeys } from "../keys";
import { useSettled } from "../loading";
import { KeyedButton, Tick } from "../parts/fields";
import { findingsOf, QuoteFacts, QuoteText, SENTIMENTS, useQuotes } from "../parts/quotes";
import { Loaded } from "../parts/states";
import { type Entry, useWorkspace } from "../workspace";
import { MoveQuotes } from "./pickers";
import { focusTree } from "./TreeView";

const ORDERS = [
  { value: "typical", label: "Typical first" },
  { value: "doubtful", label: "Doubtful first" },
  { value: "latest", label: "Latest first" },
];
const KINDS = [
  { value: "", label: "Complaints" },
  { value: "praise", label: "Praise" },
  { value: "request", label: "Requests" },
];

/** The quotes of a theme or problem, or with no entry the complaints that have no problem. */
export function QuotePane({ entry }: { entry: Entry | undefined }) {
  const [words, setWords] = useState("");
  const [order, setOrder] = useState("typical");
  const [kind, setKind] = useState("");
  const { address } = useWorkspace();
  const sought = useSettled(words);
  const { load, more, showMore } = useQuotes({
    id: entry?.id ?? null,
    unplaced: !entry,
    kind: (kind || (entry ? null : "complaint")) as Kind | null,
    words: sought,
    order,
  });
  const none = sought
    ? "No quote here has these words."
    : entry
      ? "No quote fits it yet."
      : "Every complaint is sorted into a problem.";
  return (
    <>
      <div class="controls quote-filters">
        {entry?.kind === "theme" && (
          <Menu id="quote-kind" label="Show" value={kind} options={KINDS} onChange={setKind} />
        )}
        <Menu id="quote-order" label="Order" value={order} options={ORDERS} onChange={setOrder} />
        <SearchBox
          id="quote-words"
          label="Find in these quotes"
          value={words}
          onChange={setWords}
        />
      </div>
      <Loaded load={load} words="Fetching the quotes…">
        {({ quotes, total }) =>
          total ? (
            <>
              <List {...{ quotes, total }} words={sought} within={entry?.id} onEnd={showMore} />
              {more}
            </>
          ) : (
            <Empty>
              {none}{" "}
              {entry && !sought && (
                <Button
                  class="link underlined"
                  onClick={() => address.go({ screen: "search", query: entry.name })}
                >
                  Search for some
                </Button>
              )}
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

interface ListProps {
  quotes: readonly Quote[];
  total: number;
  words: string;
  within: string | undefined;
  /** The cursor has reached the last quote. */
  onEnd(): void;
}

function List({ quotes, total, words, within, onEnd }: ListProps) {
  const { edit, openReview } = useWorkspace();
  const [ticked, setTicked] = useState<ReadonlySet<number | null>>(new Set());
  const [moving, setMoving] = useState<readonly Quote[] | null>(null);
  const [cursor, setCursor] = useState({ finding: quotes[0]?.finding, place: 0 });
  const list = useRef<HTMLUListElement>(null);
  const hadFocus = useRef(false);
  // The cursor stays on its quote, or where that has gone, on the one that took its place.
  const found = quotes.findIndex(({ finding }) => finding === cursor.finding);
  const place = found < 0 ? Math.min(cursor.place, quotes.length - 1) : found;
  const chosen = quotes.filter(({ finding }) => ticked.has(finding));

  const focusAt = (index: number) => list.current?.children[index]?.querySelector("input")?.focus();
  useLayoutEffect(() => {
    if (hadFocus.current && focusIsLost()) focusAt(place);
  }, [quotes]);

  function tick(some: readonly Quote[], on: boolean) {
    const next = new Set(ticked);
    for (const { finding } of some) next[on ? "add" : "delete"](finding);
    setTicked(next);
  }
  function step(by: number, ticking = false) {
    const next = Math.max(0, place + by);
    if (ticking) tick(quotes.slice(Math.min(place, next), Math.max(place, next) + 1), true);
    if (next >= quotes.length - 1) onEnd();
    focusAt(next);
  }
  /** What a key acts on: the ticked quotes, or else the one that has the focus. */
  const targets = () =>
    chosen.length || !list.current?.contains(document.activeElement)
      ? chosen
      : quotes.slice(place, place + 1);
  async function apply(some: readonly Quote[], change: (findings: number[]) => Edit) {
    if (!some.length) return;
    // The cursor goes on at once, so that the next key is for the next quote.
    if (!chosen.length) focusAt(place + 1);
    if (await edit(change(findingsOf(some)))) setTicked(new Set());
  }
  const reject = (some: readonly Quote[]) =>
    apply(some, (findings) => ({ op: "assign", findings, problem: null }));
  const correct = (sentiment: Sentiment) =>
    apply(targets(), (findings) => ({ op: "correct", findings, sentiment }));
  const move = (some: readonly Quote[]) => some.length && setMoving(some);
  const placed = (some: readonly Quote[]) => some.filter(({ problem }) => problem);

  useKeys({
    v: () => move(targets()),
    x: () => reject(placed(targets())),
    a: () => tick(quotes, chosen.length < quotes.length),
    ...Object.fromEntries(SENTIMENTS.map(({ value }, index) => [index + 1, () => correct(value)])),
  });
  const keys = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    "Shift+ArrowDown": () => step(1, true),
    "Shift+ArrowUp": () => step(-1, true),
    ArrowLeft: focusTree,
    Escape: () => (chosen.length ? setTicked(new Set()) : focusTree()),
  };
  return (
    <>
      <div class={`quote-tools ${chosen.length ? "active" : ""}`}>
        <Tick checked={chosen.length === quotes.length} onChange={(on) => tick(quotes, on)}>
          {chosen.length ? `${number(chosen.length)} ticked` : counted(total, "quote")}
        </Tick>
        <div class="actions">
          <KeyedButton shortcut="V" disabled={!chosen.length} onClick={() => move(chosen)}>
            Move…
          </KeyedButton>
          <KeyedButton
            shortcut="X"
            disabled={!placed(chosen).length}
            onClick={() => reject(placed(chosen))}
          >
            Reject
          </KeyedButton>
          <div class="segments">
            {SENTIMENTS.map(({ value, label }, index) => (
              <KeyedButton
                key={value}
                shortcut={String(index + 1)}
                disabled={!chosen.length}
                onClick={() => correct(value)}
              >
                {label}
              </KeyedButton>
            ))}
          </div>
        </div>
      </div>
      <ul id="quote-list" ref={list} onKeyDown={(event) => press(keys, event)}>
        {quotes.map((quote, index) => (
          <li
            key={quote.finding}
            class="quote-line"
            data-cursor={index === place || undefined}
            onFocusIn={() => {
              hadFocus.current = true;
              setCursor({ finding: quote.finding, place: index });
            }}
          >
            <input
              type="checkbox"
              aria-label={quote.text}
              tabIndex={index === place ? 0 : -1}
              checked={ticked.has(quote.finding)}
              onChange={(event) => tick([quote], event.currentTarget.checked)}
              onKeyDown={(event) => press({ Enter: () => openReview(quote.row) }, event)}
            />
            <div>
              <QuoteText quote={quote} words={words} tabIndex={-1} />
              <QuoteFacts quote={quote} within={within} />
            </div>
            <div class="actions on-hover">
              <Button class="button small" tabIndex={-1} onClick={() => move([quote])}>
                Move…
              </Button>
              {quote.problem && (
                <Button class="button small" tabIndex={-1} onClick={() => reject([quote])}>
                  Reject
                </Button>
              )}
            </div>
          </li>
        ))}
      </ul>
      {moving && (
        <MoveQuotes
          quotes={moving}
          onMoved={() => setTicked(new Set())}
          onClose={() => setMoving(null)}
        />
      )}
    </>
  );
}
