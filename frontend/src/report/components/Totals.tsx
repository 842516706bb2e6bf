import { useMemo } from "preact/hooks";
import { Button } from "../../ui/controls";
import { counted, fixed, number, percent, signed } from "../../ui/wording";
import { useReport } from "../context";
import { averageRating, npsScore, npsValues } from "../model/statistics";

function Tile({ value, words, onClick }: { value: string; words: string; onClick?: () => void }) {
  const figure = (
    <>
      <b>{value}</b> <small>{words}</small>
    </>
  );
  return onClick ? (
    <Button class="tile" onClick={onClick}>
      {figure}
    </Button>
  ) : (
    <div class="tile">{figure}</div>
  );
}

function Nps({ values }: { values: readonly number[] }) {
  const band = (score: number, noun: string) =>
    counted(values.filter((value) => value === score).length, noun);
  return (
    <Tile
      value={signed(npsScore(values))}
      words={`NPS: ${band(100, "promoter")}, ${band(0, "passive")}, ${band(-100, "detractor")}`}
    />
  );
}

export function Totals() {
  const { data, selection, open } = useReport();
  const { complaints, praise } = selection.line(data.everything);
  const ratings = useMemo(() => selection.ratings(), [selection]);
  const share = (count: number) => (selection.size ? ` (${percent(count / selection.size)})` : "");
  const show = (about: string) => () => open(data.everything, { about });
  const average = data.rating?.higher_is_better
    ? "average rating"
    : "average rating (lower is better)";
  return (
    <section class="card totals" id="totals" aria-label="Totals">
      <Tile
        value={number(selection.size)}
        words={selection.size === 1 ? "review" : "reviews"}
        onClick={show("")}
      />
      {ratings.length > 0 && <Tile value={fixed(averageRating(ratings), 1)} words={average} />}
      <Tile
        value={number(complaints)}
        words={`complain${share(complaints)}`}
        onClick={show("complaints")}
      />
      <Tile value={number(praise)} words={`praise${share(praise)}`} onClick={show("praise")} />
      {ratings.length > 0 && data.rating?.nps && (
        <Nps values={npsValues(ratings, data.rating.nps)} />
      )}
    </section>
  );
}
