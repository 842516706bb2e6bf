import { useMemo } from "preact/hooks";
import { Button } from "../../ui/controls";
import { averageWords, counted, joined, number, percent, signed } from "../../ui/wording";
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
  const rated = useMemo(() => selection.ratings(), [selection]);
  const ratings = rated.map(({ rating }) => rating);
  const silent = rated.filter((person) => person.silent).length;
  const share = (count: number) => (selection.size ? ` (${percent(count / selection.size)})` : "");
  const show = (about: string) => () => open(data.everything, { about });
  const average = joined(
    [
      data.rating?.unit === "share" ? "of ratings are good" : "average rating",
      !data.rating?.higher_is_better && "where lower is better",
      silent > 0 && `counting ${number(silent)} with no readable comment`,
    ],
    ", ",
  );
  return (
    <section class="card totals" id="totals" aria-label="Totals">
      <Tile
        value={number(selection.size)}
        words={selection.size === 1 ? "review" : "reviews"}
        onClick={show("")}
      />
      {ratings.length > 0 && (
        <Tile value={averageWords(averageRating(ratings), data.rating?.unit)} words={average} />
      )}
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
