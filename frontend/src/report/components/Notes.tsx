import { useReport } from "../context";

export function Notes() {
  const { data } = useReport();
  return (
    <footer class="notes">
      <h2>Notes</h2>
      <div id="notes">
        {data.notes.map((note) => (
          <p>{note}</p>
        ))}
        {data.failures.length > 0 && (
          <details>
            <summary>The first errors</summary>
            {data.failures.map((failure) => (
              <p>{failure}</p>
            ))}
          </details>
        )}
      </div>
      <p>
        Every figure counts reviews: one that complains of a thing five times counts once. A{" "}
        <b>theme</b> is a broad subject, and a <b>problem</b> is a complaint within it that several
        reviews share. General opinion, such as “awful”, is kept apart.
      </p>
      {data.rating && (
        <p>
          An effect on the rating compares reviews that have a complaint with those that lack it,
          with the other complaints held equal. It is an association: fixing the problem may gain
          more, or less. The lines in the plot are 95% intervals, widened for the number of
          comparisons, and “perhaps” marks one that includes no effect.
        </p>
      )}
      <p>
        A change or a difference is reported only where chance is an unlikely cause, allowing for
        the many that were tested. The lines in a trend are 95% intervals for each period alone.
      </p>
      <p>
        A model did the reading, and it makes mistakes that no interval allows for. Read the quotes
        before you act. Made by arde with the model “{data.model}” at λ = {data.lambda}.
      </p>
    </footer>
  );
}
