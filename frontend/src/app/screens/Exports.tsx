import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import type { ExportKind } from "../api/types";
import { useNotices } from "../notices";
import { useWorkspace } from "../workspace";

const EXPORTS: readonly [kind: ExportKind, title: string, format: string, words: string][] = [
  [
    "report",
    "Report",
    "HTML",
    "The overview as one file, to email or print. It needs no connection.",
  ],
  [
    "workbook",
    "Workbook",
    "XLSX",
    "The answers, and each opinion beside your own columns, for Excel.",
  ],
  ["codebook", "Codebook", "TOML", "Your themes, problems and corrections, to keep or to share."],
  [
    "training",
    "Corrected findings",
    "CSV",
    "A table from which a model can learn your corrections.",
  ],
  [
    "results",
    "Results",
    "JSONL",
    "With the codebook, these give the same figures on the command line.",
  ],
];

export function Exports() {
  const { client, tree, load } = useWorkspace();
  const { attempt, tell } = useNotices();
  const [making, setMaking] = useState<ExportKind | null>(null);
  async function download(kind: ExportKind) {
    if (making) return;
    tell(null);
    setMaking(kind);
    const made = await attempt(client.export(kind));
    setMaking(null);
    if (!made) return;
    Object.assign(document.createElement("a"), { href: made.url, download: made.name }).click();
    tell({ kind: "saved", words: `${made.name} is going to your downloads.` });
    if (made.revision !== tree.revision) load.reload();
  }
  return (
    <div class="narrow stack">
      <div>
        <h1>Export</h1>
        <p class="muted">
          Each has your corrections. They hold customers’ words, so share with care.
        </p>
      </div>
      <section class="card exports">
        {EXPORTS.map(([kind, title, format, words]) => (
          <div key={kind} class="row">
            <span class="format">{format}</span>
            <div>
              <h2>{title}</h2>
              <p class="muted">{words}</p>
            </div>
            <Button
              class={`button ${kind === "report" ? "primary" : ""}`}
              aria-label={`Download the ${title.toLowerCase()}`}
              aria-busy={making !== null}
              onClick={() => download(kind)}
            >
              {making === kind ? "Preparing…" : "Download"}
            </Button>
          </div>
        ))}
      </section>
    </div>
  );
}
