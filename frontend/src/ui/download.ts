export type Cell = string | number | null | undefined;

export function download(name: string, type: string, content: string) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A cell that a spreadsheet cannot take for a formula. */
function csvCell(value: Cell): string {
  if (typeof value === "number") return String(value);
  const text = value ?? "";
  return `"${(/^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

export function downloadCsv(name: string, rows: readonly (readonly Cell[])[]) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  download(name, "text/csv", `\ufeff${lines.join("")}`);
}
