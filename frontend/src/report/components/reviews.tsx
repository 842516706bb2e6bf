import { useMemo } from "preact/hooks";
import { Card, Note } from "../../ui/layout";
import { searchTerms } from "../../ui/search";
import { useLinkTarget, useReport } from "../context";
import { listing, matching, plainListing, silentListing, unreadListing } from "../model/quotes";
import { PrintedChoice, ViewMenu, ViewSearch } from "./parts";
import { QuoteList } from "./QuoteList";

const UNREAD =
  "The model cannot read these, so only their ratings count. The notes say which model can.";

export function Unexplained() {
  const { data, selection } = useReport();
  const low = useMemo(() => plainListing(data, selection.of(data.unexplained)), [data, selection]);
  if (!low.total) return null;
  return (
    <Card
      title="Low ratings with no complaint found"
      id="unexplained"
      hint="The model may have missed something here, so these are worth reading."
    >
      <QuoteList listing={low} />
    </Card>
  );
}

export function Reviews() {
  const { data, view, selection } = useReport();
  const { kind, search } = view;
  const target = useLinkTarget(Boolean(search || kind));
  const unread = useMemo(() => unreadListing(selection), [selection]);
  const shown = useMemo(() => {
    if (kind === "unread") return unread;
    return kind === "silent" ? silentListing(selection) : listing(selection, data.everything, kind);
  }, [data, selection, kind, unread]);
  const terms = searchTerms(search);
  const alsoUnread = !kind && terms.length > 0 && matching(unread.quotes, terms).length > 0;
  const controls = (
    <>
      <ViewMenu name="kind" label="Show" />
      <ViewSearch name="search" label="Search the reviews" />
    </>
  );
  return (
    <Card title="Reviews" controls={controls} ref={target}>
      <div id="quotes">
        <PrintedChoice name="kind" />
        {kind === "unread" && <Note>{UNREAD}</Note>}
        <QuoteList
          key={kind}
          listing={shown}
          query={search}
          noun={kind === "unread" ? "row" : "review"}
        />
      </div>
      {alsoUnread && (
        <div id="unread">
          <h3>Also in rows left out for their language</h3>
          <Note>{UNREAD}</Note>
          <QuoteList listing={unread} query={search} noun="row" />
        </div>
      )}
    </Card>
  );
}
