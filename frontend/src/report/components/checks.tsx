// What an analyst's check of a count found.

import { Badge } from "../../ui/layout";
import { counted, number } from "../../ui/wording";
import { useReport } from "../context";
import type { Subject } from "../model/data";

/** The estimate is for the whole file, so it does not stand beside a filtered count. */
export function CheckBadge({ subject: { checked } }: { subject: Subject }) {
  const { selection } = useReport();
  if (!checked) return null;
  const range = `${number(checked.low)}–${number(checked.high)}`;
  const estimate = `checked: about ${number(checked.count)} (${range})`;
  return <Badge>{selection.filtered ? "checked" : estimate}</Badge>;
}

export function CheckWords({ subject: { checked } }: { subject: Subject }) {
  if (!checked) return null;
  return (
    <p>
      <b>Checked</b> on {counted(checked.judged, "sampled quote")}: in the whole file, about{" "}
      {counted(checked.count, "review")} with it, allowing for those missed or wrongly counted (90%
      interval: {number(checked.low)} to {number(checked.high)}).
    </p>
  );
}
