// The first rows of the files, and the choices of how to read them.

import { useState } from "preact/hooks";
import { Button, Menu, type Option } from "../../ui/controls";
import { Card, Note } from "../../ui/layout";
import { counted } from "../../ui/wording";
import type { Client } from "../api/client";
import type { Layout, Preview, Project, ProjectFile, Question } from "../api/types";
import { useLoad } from "../loading";
import { Tick } from "../parts/fields";
import { Failure, Loaded } from "../parts/states";

type Choices = Partial<Layout>;

const options = (...pairs: [string, string][]): Option[] =>
  pairs.map(([value, label]) => ({ value, label }));
const named = (names: readonly string[]) => names.map((name) => ({ value: name, label: name }));

const AUTOMATIC: Option = { value: "", label: "Find it for me" };
const SCALES = options(
  ["1-5", "1 to 5"],
  ["0-5", "0 to 5"],
  ["1-7", "1 to 7"],
  ["1-10", "1 to 10"],
  ["0-10", "0 to 10 (NPS)"],
  ["0-100", "0 to 100"],
  ["5-1", "5 to 1 (1 is best)"],
  ["6-1", "6 to 1 (1 is best)"],
);
const DATE_ORDERS = options(["dmy", "Day first"], ["mdy", "Month first"]);
const HEADER_ROWS = Array.from({ length: 21 }, (_, row) => ({
  value: String(row),
  label: row ? `In row ${row}` : "There are none",
}));
const ENCODINGS = options(
  ["utf-8", "Unicode (UTF-8)"],
  ["utf-16", "Unicode (UTF-16)"],
  ["cp1252", "Western European (Windows)"],
  ["mac-roman", "Western European (Mac)"],
  ["cp1250", "Central European"],
  ["cp1251", "Cyrillic"],
  ["cp1254", "Turkish"],
  ["cp1256", "Arabic"],
  ["cp932", "Japanese"],
  ["gb18030", "Chinese (simplified)"],
  ["big5", "Chinese (traditional)"],
);
/** These decide what the columns are, so the columns must be found again after them. */
const STRUCTURE: readonly string[] = ["sheet", "header_row", "encoding"];

/** The choices once a menu or a question has given this value. */
function withChoice(choices: Choices, field: keyof Layout, value: string): Choices {
  if (field === "text_columns") return { ...choices, text_columns: [value] };
  if (field.endsWith("_column")) {
    const rescaled = field === "rating_column" && { rating_scale: null };
    return { ...choices, ...rescaled, [field]: value };
  }
  const kept = Object.entries(choices).filter(
    ([name]) => !(STRUCTURE.includes(field) && name.includes("_column")),
  );
  const given = field === "header_row" && value ? Number(value) : value || null;
  return { ...Object.fromEntries(kept), [field]: given };
}

function Rows({ preview: { columns, rows, layout } }: { preview: Preview }) {
  const roles = columns.map((column) => {
    if (layout.text_columns?.includes(column)) return "Feedback";
    if (column === layout.date_column) return "Date";
    if (column === layout.rating_column) return "Rating";
    return column === layout.group_column ? "Group" : "";
  });
  // In a wide export, the columns in use would be out of sight.
  const rank = (place: number) => Number(!roles[place]) - Number(roles[place] === "Feedback");
  const places = [...columns.keys()].sort((a, b) => rank(a) - rank(b));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="scroll first-rows" tabIndex={0}>
      <table aria-label="The first rows">
        <thead>
          <tr>
            {places.map((place) => (
              <th scope="col" data-role={roles[place]}>
                <small>{roles[place] || "Not used"}</small>
                {columns[place]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {places.map((place) => (
                <td data-role={roles[place]}>
                  <div dir="auto">{cells[place]}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Ask({ question, onAnswer }: { question: Question; onAnswer(value: string): void }) {
  return (
    <div id="question" class="callout" role="alert">
      <p>
        <b>{question.message}</b>
      </p>
      <div class="actions">
        {question.options.map(({ value, label }) => (
          <Button key={value} onClick={() => onAnswer(value)}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
}

interface Props {
  client: Client;
  project: Project;
  waiting: readonly ProjectFile[];
  onStart(layout: Layout): Promise<void>;
}

export function Columns({ client, project, waiting, onStart }: Props) {
  const [choices, setChoices] = useState<Choices>(project.run ? project.layout : {});
  const [starting, setStarting] = useState(false);
  const load = useLoad(() => client.preview(choices), [choices, waiting]);
  const choose = (field: keyof Layout) => (value: string) =>
    setChoices(withChoice(choices, field, value));
  const isNew = waiting.length > 0;

  function form(preview: Preview) {
    const { question, error, columns } = preview;
    const layout = load.waiting ? { ...preview.layout, ...choices } : preview.layout;
    const texts = layout.text_columns ?? [];
    const columnOrNone = [{ value: "", label: "None" }, ...named(columns)];
    function menu(field: keyof Layout, label: string, offered: readonly Option[]) {
      const value = String((field === "text_columns" ? texts[0] : layout[field]) ?? "");
      const own = offered.some((option) => option.value === value)
        ? []
        : [{ value, label: value || "Choose…" }];
      return (
        <Menu
          id={field}
          label={label}
          value={value}
          options={[...own, ...offered]}
          onChange={choose(field)}
        />
      );
    }
    const tickText = (column: string) => (on: boolean) =>
      setChoices({
        ...choices,
        text_columns: columns.filter((each) => (each === column ? on : texts.includes(each))),
      });
    async function start() {
      setStarting(true);
      await onStart(preview.layout);
      setStarting(false);
    }
    return (
      <div class="stack">
        {error && <Failure words={error} />}
        {question && <Ask question={question} onAnswer={choose(question.field)} />}
        {preview.language && question?.field !== "model" && (
          <p class="callout">{preview.language}</p>
        )}
        <div class="fields">
          {isNew && preview.sheets.length > 1 && menu("sheet", "Sheet", named(preview.sheets))}
          {columns.length > 0 && (
            <>
              {isNew && menu("text_columns", "Feedback", named(columns))}
              {menu("date_column", "Date", columnOrNone)}
              {menu("rating_column", "Rating", columnOrNone)}
              {layout.rating_column &&
                menu("rating_scale", "Scale, worst to best", [AUTOMATIC, ...SCALES])}
              {menu("group_column", "Group, such as product", columnOrNone)}
            </>
          )}
          {isNew && preview.language && menu("model", "Model", preview.models)}
        </div>
        {preview.rows.length > 0 && <Rows preview={preview} />}
        {preview.notes.length > 0 && (
          <div>
            {preview.notes.map((note) => (
              <Note key={note}>{note}</Note>
            ))}
          </div>
        )}
        <details open={Boolean(error) || undefined}>
          <summary>More choices</summary>
          <div class="stack">
            <div class="fields">
              {isNew && !preview.language && menu("model", "Model", preview.models)}
              {isNew && menu("header_row", "Column names", [AUTOMATIC, ...HEADER_ROWS])}
              {isNew && menu("encoding", "Letters", [AUTOMATIC, ...ENCODINGS])}
              {menu("date_order", "Dates like 03/04", [AUTOMATIC, ...DATE_ORDERS])}
            </div>
            {isNew && columns.length > 1 && (
              <fieldset class="actions">
                <legend class="muted small">Read feedback from several columns</legend>
                {columns.map((column) => (
                  <Tick key={column} checked={texts.includes(column)} onChange={tickText(column)}>
                    {column}
                  </Tick>
                ))}
              </fieldset>
            )}
            <Tick
              checked={Boolean(layout.keep_personal_data)}
              onChange={(on) => setChoices({ ...choices, keep_personal_data: on })}
            >
              Show personal data, such as email addresses and phone numbers, in place of masks
            </Tick>
          </div>
        </details>
        <div class="actions">
          <Button
            class="button primary"
            disabled={Boolean(question || error) || load.waiting || starting}
            onClick={start}
          >
            {isNew ? `Analyse ${counted(waiting.length, "file")}` : "Apply to the project"}
          </Button>
          {question && <span class="muted small">Answer the question above first.</span>}
        </div>
      </div>
    );
  }

  return (
    <Card
      title={isNew ? "Check the columns" : "Change columns"}
      id="columns"
      hint={
        isNew
          ? `This is how ${waiting.map(({ name }) => name).join(", ")} will be read. Change whatever is wrong.`
          : "The reviews are not analysed again, and your corrections hold."
      }
    >
      <Loaded load={load} words="Reading the first rows…">
        {form}
      </Loaded>
    </Card>
  );
}
