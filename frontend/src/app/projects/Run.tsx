import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { capitalised, joined } from "../../ui/wording";
import type { Client } from "../api/client";
import type { Progress, Project } from "../api/types";
import { timeLeft } from "../format";
import { useNotices } from "../notices";
import { ResumeCoding } from "./Coder";

interface Props {
  client: Client;
  project: Project;
  run: Progress;
  reload(): void;
}

/** A run that is going, or that stopped before its end. */
export function Run({ client, project, run, reload }: Props) {
  const { attempt } = useNotices();
  const [busy, setBusy] = useState(false);
  async function act(work: Promise<Project>) {
    setBusy(true);
    await attempt(work);
    setBusy(false);
    reload();
  }
  if (run.coding)
    return (
      <div id="run" class={`callout ${run.state === "failed" ? "failure" : ""}`} role="status">
        <p>
          <b>The language model did not finish.</b> {run.note} Your figures are as they were, and
          its replies so far are kept.
        </p>
        <ResumeCoding client={client} afresh={run.coding.afresh} reload={reload} />
      </div>
    );
  if (run.state !== "running")
    return (
      <div id="run" class={`callout ${run.state === "failed" ? "failure" : ""}`} role="status">
        <p>
          <b>{run.state === "failed" ? "The analysis failed." : "The analysis was stopped."}</b>{" "}
          {run.note || "It can go on from where it was."}
        </p>
        <Button disabled={busy} onClick={() => act(client.start(project.layout))}>
          {run.state === "failed" ? "Try again" : "Go on"}
        </Button>
      </div>
    );
  const figures = [
    run.done !== null && `${Math.floor(100 * run.done)}%`,
    run.seconds_left !== null && timeLeft(run.seconds_left),
    run.note,
  ];
  return (
    <section id="run" class="card run">
      <div class="spread">
        <h2 aria-live="polite">{capitalised(run.stage || "starting")}…</h2>
        <Button disabled={busy} onClick={() => act(client.cancel())}>
          Cancel
        </Button>
      </div>
      {run.done === null ? (
        <progress key="unknown" aria-label="Progress" />
      ) : (
        <progress key="known" aria-label="Progress" value={run.done} />
      )}
      <p>{joined(figures, " · ")}</p>
      <p class="muted small">You can close this tab. The analysis goes on without it.</p>
    </section>
  );
}
