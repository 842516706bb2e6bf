import { createContext } from "preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import type { Address } from "../ui/address";
import type { Data, Subject } from "./model/data";
import type { Selection } from "./model/selection";
import type { Menus, View } from "./model/view";

/** Which of a subject's reviews to show: their kind, their group, and their period's first day. */
export type Narrowing = Partial<Pick<View, "about" | "within" | "during">>;

export interface ReportState {
  data: Data;
  view: View;
  menus: Menus;
  /** The reviews that pass the view's filters. */
  selection: Selection;
  address: Address;
  /** Show a subject's reviews: its complaints, unless told otherwise. */
  open(subject: Subject, narrowing?: Narrowing): void;
}

export const ReportContext = createContext<ReportState | null>(null);

export function useReport(): ReportState {
  const state = useContext(ReportContext);
  if (!state) throw new Error("A part of the report was rendered outside <Report>.");
  return state;
}

/** A ref for the element that a link scrolls to, if the link's view is `wanted`. */
export function useLinkTarget<Target extends HTMLElement>(wanted: boolean) {
  const target = useRef<Target>(null);
  const { arrivals } = useReport().address;
  // Typing a search must not scroll, so only an arrival runs this.
  useEffect(() => {
    if (wanted && arrivals) target.current?.scrollIntoView();
  }, [arrivals]);
  return target;
}
