import { useEffect, useState } from "preact/hooks";
import { encodeChoices } from "../../ui/address";
import { Button } from "../../ui/controls";
import { Badge, Card } from "../../ui/layout";
import { counted, joined } from "../../ui/wording";
import { createProject, listProjects, projectClient } from "../api/client";
import type { Project } from "../api/types";
import { moment } from "../format";
import { useLoad } from "../loading";
import { useNotices } from "../notices";
import { Loaded } from "../parts/states";
import { TopBar } from "../parts/TopBar";
import { DeleteProject } from "./DeleteProject";
import { DropZone, useUploads } from "./uploads";

const RUN_WORDS = { running: "analysing", cancelled: "stopped", failed: "failed" };
const STEPS = [
  ["Drop an export", "Reviews, tickets or survey answers, just as they were saved."],
  ["Read and correct", "See which problems how many people have, and put right what is wrong."],
  ["Come back next month", "Your corrections hold, and you see what has changed."],
];

const linkTo = (project: string) => `#${encodeChoices({ project })}`;

function ProjectLine({ project, onDelete }: { project: Project; onDelete(): void }) {
  const { id, name, error, run, ready, reviews, files, changed } = project;
  const state = error ? "cannot be opened" : run ? RUN_WORDS[run.state] : !ready && "not analysed";
  const facts = [ready && counted(reviews, "review"), counted(files.length, "file")];
  return (
    <div class="row spread project-line">
      <div>
        <a class="link" href={linkTo(id)} dir="auto">
          {name || "New project"}
        </a>{" "}
        {state && (
          <Badge tone={error || run?.state === "failed" ? "negative" : undefined}>{state}</Badge>
        )}
        <p class="muted small">{error ?? joined([...facts, moment(changed)], " · ")}</p>
      </div>
      <Button class="button small quiet" aria-label={`Delete ${name}`} onClick={onDelete}>
        Delete
      </Button>
    </div>
  );
}

export function Home() {
  const { attempt } = useNotices();
  const load = useLoad(listProjects, []);
  const [doomed, setDoomed] = useState<Project | null>(null);
  const [starting, setStarting] = useState(false);
  const uploads = useUploads(
    async () => (await createProject(false)).id,
    (id, added) => (added ? location.assign(linkTo(id)) : attempt(projectClient(id).delete())),
  );
  useEffect(() => {
    document.title = "arde";
  }, []);
  useEffect(() => {
    if (!load.value?.some(({ run }) => run?.state === "running")) return;
    const timer = setTimeout(load.reload, 2000);
    return () => clearTimeout(timer);
  }, [load.value]);
  async function openExample() {
    setStarting(true);
    const project = await attempt(createProject(true));
    setStarting(false);
    if (project) location.assign(linkTo(project.id));
  }
  return (
    <>
      <TopBar />
      <main class="page narrow stack">
        <div class="welcome">
          <h1>Which problems do your customers have?</h1>
          <p class="muted">Find out from their own words. Nothing leaves this computer.</p>
        </div>
        <DropZone
          uploads={uploads}
          title="Drop a file of feedback here"
          hint="Excel, CSV, JSON or plain text. One file or several, with no tidying first."
          primary
        />
        <p class="centred muted">
          No file at hand?{" "}
          <Button class="link underlined" disabled={starting} onClick={openExample}>
            Open the example project
          </Button>
        </p>
        <Loaded load={load} words="Looking for your projects…" steady>
          {(projects) =>
            projects.length ? (
              <Card title="Your projects" id="projects">
                {projects.map((each) => (
                  <ProjectLine key={each.id} project={each} onDelete={() => setDoomed(each)} />
                ))}
              </Card>
            ) : (
              <ol class="steps">
                {STEPS.map(([title, words]) => (
                  <li key={title} class="card">
                    <b>{title}</b>
                    <p class="muted small">{words}</p>
                  </li>
                ))}
              </ol>
            )
          }
        </Loaded>
      </main>
      {doomed && (
        <DeleteProject project={doomed} onDeleted={load.reload} onClose={() => setDoomed(null)} />
      )}
    </>
  );
}
