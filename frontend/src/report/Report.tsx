import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Address } from "../ui/address";
import { Changes, Differences, Lead, Priorities } from "./components/answers";
import { Bars } from "./components/Bars";
import { Detail } from "./components/Detail";
import { Filters } from "./components/Filters";
import { Comparison } from "./components/groups";
import { Header } from "./components/Header";
import { Notes } from "./components/Notes";
import { Plot } from "./components/Plot";
import { Reviews, Unexplained } from "./components/reviews";
import { Totals } from "./components/Totals";
import { Trends } from "./components/trends";
import { Wishes } from "./components/Wishes";
import { ReportContext, type ReportState } from "./context";
import type { Content } from "./model/content";
import { unpack } from "./model/data";
import { Selection } from "./model/selection";
import { menusOf, NO_DETAIL, viewOf } from "./model/view";
import "./report.css";

interface Props {
  title: string;
  /** New content is drawn in place, under the same view. */
  content: Content;
  /** Holds the view. Keys that are not the report's are left alone. */
  address: Address;
  /** Buttons for beside the title. */
  actions?: ComponentChildren;
  /** Buttons for the dialog of the subject with this id. */
  subjectActions?(id: string): ComponentChildren;
  /** What stands above the filters. */
  children?: ComponentChildren;
}

function useReportState(content: Content, address: Address): ReportState {
  const data = useMemo(() => unpack(content), [content]);
  const menus = useMemo(() => menusOf(data), [data]);
  const view = viewOf(address.choices, data, menus);
  const { group, from, to, undated, rating } = view;
  const selection = useMemo(
    () => new Selection(data, { group, from, to, undated, rating }),
    [data, group, from, to, undated, rating],
  );
  const open: ReportState["open"] = (subject, narrowing) =>
    address[view.open ? "amend" : "enter"]({
      ...NO_DETAIL,
      open: subject.id,
      about: "complaints",
      ...narrowing,
    });
  return { data, view, menus, selection, address, open };
}

export function Report({ title, content, address, actions, subjectActions, children }: Props) {
  const state = useReportState(content, address);
  const opened = state.data.byId.get(state.view.open);
  return (
    <ReportContext.Provider value={state}>
      <div class="report">
        <Header title={title}>{actions}</Header>
        <div class="report-body stack">
          {children}
          <Filters />
          <div class="pair wide-left">
            <Lead />
            <Totals />
          </div>
          <div class="pair wide-left">
            <Priorities />
            <div class="stack">
              <Changes />
              <Differences />
            </div>
          </div>
          <Trends />
          <Plot />
          <Wishes />
          <Bars />
          <Comparison />
          <Unexplained />
          <Reviews />
          <Notes />
        </div>
        {opened && <Detail subject={opened}>{subjectActions?.(opened.id)}</Detail>}
      </div>
    </ReportContext.Provider>
  );
}
