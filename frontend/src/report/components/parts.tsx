// Small parts that several sections share.

import { Button, Menu, type Option, SearchBox } from "../../ui/controls";
import { Note } from "../../ui/layout";
import { counted } from "../../ui/wording";
import { type Narrowing, useReport } from "../context";
import type { Kind } from "../model/content";
import type { Subject } from "../model/data";
import type { Line } from "../model/selection";
import { labelOf, type Menus, NO_DETAIL } from "../model/view";

export function SubjectLink({ subject, ...narrowing }: Narrowing & { subject: Subject }) {
  const { open } = useReport();
  return (
    <Button class="link" onClick={() => open(subject, narrowing)}>
      {subject.name}
    </Button>
  );
}

/** A subject's name, and how many reviews of this kind it has. */
export function CountLine({ line, about, ...narrowing }: Narrowing & { line: Line; about: Kind }) {
  return (
    <div class="row spread">
      <SubjectLink subject={line.subject} about={about} {...narrowing} />
      <small>{counted(line[about], "review")}</small>
    </div>
  );
}

/** The menu for one key of the view. */
export function ViewMenu({
  name,
  label,
  options,
}: {
  name: keyof Menus;
  label: string;
  options?: Option[];
}) {
  const { view, menus, address } = useReport();
  const change = name in NO_DETAIL ? address.amend : address.go;
  return (
    <Menu
      id={name}
      label={label}
      value={view[name]}
      options={options ?? menus[name]}
      onChange={(value) => change({ [name]: value })}
    />
  );
}

export function ViewSearch({ name, label }: { name: "find" | "search" | "look"; label: string }) {
  const { view, address } = useReport();
  return (
    <SearchBox
      id={name}
      label={label}
      value={view[name]}
      onChange={(value) => address.amend({ [name]: value })}
    />
  );
}

/** A menu's choice, for print, which hides the menus. */
export function PrintedChoice({ name }: { name: keyof Menus }) {
  const { view, menus } = useReport();
  return view[name] ? <p class="print-only">Only: {labelOf(menus[name], view[name])}</p> : null;
}

export function EffectsNote() {
  const { data, selection } = useReport();
  return selection.filtered && data.rating ? (
    <Note>The effects on the rating are from all reviews.</Note>
  ) : null;
}
