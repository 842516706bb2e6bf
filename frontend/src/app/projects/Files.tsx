import { useState } from "preact/hooks";
import type { Address } from "../../ui/address";
import { Button } from "../../ui/controls";
import { Badge, Card } from "../../ui/layout";
import { counted, joined } from "../../ui/wording";
import type { Client } from "../api/client";
import type { Layout, Project, ProjectFile } from "../api/types";
import { fileSize, moment } from "../format";
import { useNotices } from "../notices";
import { FormDialog, NameDialog } from "../parts/dialogs";
import { Coder } from "./Coder";
import { Columns } from "./Columns";
import { DeleteProject } from "./DeleteProject";
import { DropZone, type Uploads } from "./uploads";

interface Props {
  client: Client;
  project: Project;
  address: Address;
  uploads: Uploads;
  reload(): void;
}

export function Files({ client, project, address, uploads, reload }: Props) {
  const { attempt } = useNotices();
  const [dialog, setDialog] = useState<"rename" | "delete" | ProjectFile | null>(null);
  const [changing, setChanging] = useState(false);
  const running = project.run?.state === "running";
  const waiting = project.files.filter(({ rows }) => rows === null);
  const close = () => setDialog(null);
  const act = (work: Promise<Project>) => attempt(work).finally(reload);
  const remove = (file: ProjectFile) => act(client.removeFile(file.id));
  async function start(layout: Layout) {
    if (await act(client.start(layout))) address.amend({ screen: "" });
  }
  const controls = (
    <>
      {project.ready && !running && !waiting.length && (
        <Button
          class="button small"
          aria-expanded={changing}
          onClick={() => setChanging(!changing)}
        >
          Change columns
        </Button>
      )}
      <Button class="button small" onClick={() => setDialog("rename")}>
        Rename project
      </Button>
      <Button class="button small" onClick={() => setDialog("delete")}>
        Delete project
      </Button>
    </>
  );
  return (
    <>
      {!running && (waiting.length > 0 || changing) && (
        <Columns client={client} project={project} waiting={waiting} onStart={start} />
      )}
      {!running && (
        <DropZone
          uploads={uploads}
          title={project.ready ? "Drop next month’s file here" : "Drop more files here"}
          hint={
            project.ready
              ? "Rows that the project already has count once, and your corrections hold."
              : "They are analysed together, and rows that they share count once."
          }
          primary={!waiting.length && !changing}
        />
      )}
      <Card title="Files in this project" id="files" controls={controls}>
        {project.files.map((file) => (
          <div key={file.id} class="row spread">
            <div>
              <b dir="auto">{file.name}</b>{" "}
              {file.rows === null && <Badge>{running ? "analysing" : "not analysed"}</Badge>}
              <p class="muted small">
                {joined(
                  [
                    file.rows !== null && counted(file.rows, "row"),
                    fileSize(file.bytes),
                    `added ${moment(file.added)}`,
                  ],
                  " · ",
                )}
              </p>
            </div>
            <Button
              class="button small quiet"
              aria-label={`Remove ${file.name}`}
              disabled={running}
              onClick={() => (file.rows === null ? remove(file) : setDialog(file))}
            >
              Remove
            </Button>
          </div>
        ))}
      </Card>
      {project.ready && !running && <Coder client={client} reload={reload} />}
      {dialog === "rename" && (
        <NameDialog
          title="Rename the project"
          action="Rename"
          name={project.name}
          onSubmit={(name) => act(client.rename(name))}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteProject
          project={project}
          onDeleted={() => location.assign("#all")}
          onClose={close}
        />
      )}
      {dialog && typeof dialog === "object" && (
        <FormDialog
          title={`Remove ${dialog.name}?`}
          action="Remove"
          danger
          onSubmit={() => remove(dialog)}
          onClose={close}
        >
          <p>Its reviews leave every count. To have them back, you must add the file again.</p>
        </FormDialog>
      )}
    </>
  );
}
