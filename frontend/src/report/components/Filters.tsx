import { Button } from "../../ui/controls";
import { capitalised, number } from "../../ui/wording";
import { useReport } from "../context";
import { filterWords, NO_FILTERS } from "../model/view";
import { ViewMenu } from "./parts";

export function Filters() {
  const { data, view, menus, selection, address } = useReport();
  if (!data.by && !data.hasTrend && !data.rating) return null;
  // Neither end can pass the other, so neither ever has to move the other.
  const starts = menus.from.map((day) => ({
    ...day,
    disabled: Boolean(view.to) && day.value > view.to,
  }));
  const ends = menus.to.map((day) => ({
    ...day,
    disabled: Boolean(day.value) && day.value < view.from,
  }));
  return (
    <div>
      <div class="controls" id="filters">
        {data.by && <ViewMenu name="group" label={capitalised(data.by)} />}
        {data.hasTrend && <ViewMenu name="from" label="From" options={starts} />}
        {data.hasTrend && <ViewMenu name="to" label="To" options={ends} />}
        {data.rating && <ViewMenu name="rating" label="Rating" />}
        {selection.filtered && (
          <Button class="link underlined" onClick={() => address.go(NO_FILTERS)}>
            Clear filters
          </Button>
        )}
      </div>
      {selection.filtered && (
        <p class="print-only">Showing only: {filterWords(view, data, menus)}.</p>
      )}
      {selection.undated > 0 && (
        <p class="notice">
          <span id="undated-note">
            Reviews with no date are {view.undated ? "included" : "left out"}:{" "}
            {number(selection.undated)}.
          </span>{" "}
          <label class="screen-only">
            <input
              type="checkbox"
              id="undated"
              autocomplete="off"
              checked={Boolean(view.undated)}
              onChange={(event) =>
                address.go({ undated: event.currentTarget.checked ? "yes" : "" })
              }
            />{" "}
            Include them
          </label>
        </p>
      )}
    </div>
  );
}
