import { useEffect, useMemo, useState } from "preact/hooks";
import { NO_DETAIL } from "../report/model/view";
import { type Address, encodeChoices } from "../ui/address";
import { type Client, projectClient } from "./api/client";
import type { Project } from "./api/types";
import { Correct } from "./correct/Correct";
import { EditTools } from "./correct/EditTools";
import { useLoad } from "./loading";
import { useNotices } from "./notices";
import { ReviewDialog } from "./parts/ReviewDialog";
import { Failure, Loaded, Waiting } from "./parts/states";
import { TopBar } from "./parts/TopBar";
import { Files } from "./projects/Files";
import { Run } from "./projects/Run";
import { useUploads } from "./projects/uploads";
import { Compare } from "./screens/Compare";
import { Exports } from "./screens/Exports";
import { Overview } from "./screens/Overview";
import { Search } from "./screens/Search";
import { Suggestions } from "./screens/Suggestions";
import { useEditing, type Workspace, WorkspaceContext } from "./workspace";

const SCREENS = [
  { key: "", name: "Overview", Screen: Overview },
  { key: "correct", name: "Correct", Screen: Correct },
  { key: "suggestions", name: "Suggestions", Screen: Suggestions },
  { key: "search", name: "Search", Screen: Search },
  { key: "compare", name: "Compare", Screen: Compare },
  { key: "files", name: "Files", Screen: null },
  { key: "export", name: "Export", Screen: Exports },
];

export function ProjectPage({ id, address }: { id: string; address: Address }) {
  const client = useMemo(() => projectClient(id), [id]);
  const { value: project, error, waiting, reload } = useLoad(client.project, []);
  const running = project?.run?.state === "running";
  useEffect(() => {
    if (!running || waiting) return;
    const timer = setTimeout(reload, 700);
    return () => clearTimeout(timer);
  }, [running, waiting, project, error]);
  useEffect(() => {
    // Another tab may have changed it meanwhile.
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);
  if (project && !project.error)
    return <OpenProject {...{ client, project, address, reload }} error={error} />;
  const failure = project?.error ?? error?.message;
  return (
    <>
      <TopBar />
      <main class="page narrow">
        {failure ? (
          <Failure words={failure} retry={reload}>
            <a class="button small" href="#all">
              All projects
            </a>
          </Failure>
        ) : (
          <Waiting>Opening the project…</Waiting>
        )}
      </main>
    </>
  );
}

interface Props {
  client: Client;
  project: Project;
  address: Address;
  /** Why the project could not be fetched again. */
  error: Error | undefined;
  reload(): void;
}

function OpenProject({ client, project, address, error, reload }: Props) {
  const { tell } = useNotices();
  const editing = useEditing(client, project);
  const [review, setReview] = useState<{ row: number; plain: boolean } | null>(null);
  const openReview = (row: number, plain = false) => setReview({ row, plain });
  const uploads = useUploads(
    async () => project.id,
    () => {
      reload();
      if (project.ready) address.go({ ...NO_DETAIL, screen: "files" });
    },
  );
  const wanted = project.ready ? address.choices.screen : "files";
  const shown = SCREENS.find(({ key }) => key === wanted) ?? SCREENS[0];
  const Screen = shown?.Screen;
  const tree = project.ready ? editing.load.value : undefined;
  const openNode = (node: string) => address.go({ ...NO_DETAIL, screen: "correct", node });
  const workspace: Workspace | null = tree
    ? { ...editing, client, project, tree, address, openReview, openNode }
    : null;
  useEffect(() => {
    document.title = `${shown?.name} · ${project.name} · arde`;
  }, [shown, project.name]);
  useEffect(() => scrollTo(0, 0), [shown]);
  useEffect(() => () => tell(null), []);

  const tabs = SCREENS.map(({ key, name }) => (
    <a
      key={key}
      href={`#${encodeChoices({ ...address.choices, ...NO_DETAIL, screen: key })}`}
      aria-current={key === shown?.key ? "page" : undefined}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        address.go({ ...NO_DETAIL, screen: key });
      }}
    >
      {name}
    </a>
  ));
  return (
    <WorkspaceContext.Provider value={workspace}>
      <TopBar name={project.name} tabs={project.ready && tabs}>
        {workspace && <EditTools />}
      </TopBar>
      <main class="page stack">
        {error && <Failure words={error.message} retry={reload} />}
        {project.run && <Run {...{ client, project, reload }} run={project.run} />}
        {Screen ? (
          <Loaded load={editing.load} words="Opening the project…" steady>
            {() => <Screen />}
          </Loaded>
        ) : (
          <Files {...{ client, project, address, uploads, reload }} />
        )}
      </main>
      {workspace && review && <ReviewDialog {...review} onClose={() => setReview(null)} />}
    </WorkspaceContext.Provider>
  );
}
