// One function for each of the server's routes.

import type { Content } from "../../report/model/content";
import type * as Api from "./types";

const PROJECTS = "/api/projects";
const UNREACHABLE =
  "arde is not answering. Start it again, and it goes on from here. Your saved work is safe.";

/** Its message is fit to show. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

function answer<Value>(status: number, text: string): Value {
  if (status < 400) return JSON.parse(text || "null");
  const { message, code } = text.startsWith("{") ? JSON.parse(text) : { message: "", code: "" };
  throw new Refusal(message || `arde could not do that (error ${status}). Try again.`, code);
}

async function call<Value>(method: string, path: string, body?: unknown): Promise<Value> {
  const sent = body !== undefined && {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const [status, text] = await fetch(path, { method, ...sent })
    .then(async (response) => [response.status, await response.text()] as const)
    .catch(() => Promise.reject(new Refusal(UNREACHABLE, "unreachable")));
  return answer(status, text);
}

/** Unlike fetch, XMLHttpRequest says how much has been sent. */
async function send<Value>(path: string, file: File, onProgress: (share: number) => void) {
  const request = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    const failure = `${file.name} could not be added. Check that it is a file, not a folder, and that arde is still running.`;
    request.open("POST", path);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onload = resolve;
    request.onerror = () => reject(new Refusal(failure, "unreachable"));
    request.send(file);
  });
  return answer<Value>(request.status, request.responseText);
}

export const listProjects = () => call<Api.Project[]>("GET", PROJECTS);

export const createProject = (example: boolean) => call<Api.Project>("POST", PROJECTS, { example });

export function projectClient(id: string) {
  const base = `${PROJECTS}/${encodeURIComponent(id)}`;
  const get = <Value>(path: string) => call<Value>("GET", base + path);
  const post = <Value>(path: string, body: unknown) => call<Value>("POST", base + path, body);
  return {
    project: () => get<Api.Project>(""),
    rename: (name: string) => call<Api.Project>("PATCH", base, { name }),
    delete: () => call<null>("DELETE", base),
    upload: (file: File, onProgress: (share: number) => void) =>
      send<Api.Project>(`${base}/files?name=${encodeURIComponent(file.name)}`, file, onProgress),
    removeFile: (file: number) => call<Api.Project>("DELETE", `${base}/files/${file}`),
    preview: (layout: Partial<Api.Layout>) => post<Api.Preview>("/preview", layout),
    start: (layout: Api.Layout) => post<Api.Project>("/run", layout),
    cancel: () => call<Api.Project>("DELETE", `${base}/run`),
    coder: () => get<Api.Coder>("/coder"),
    setCoder: (endpoint: Api.Endpoint & { key: string | null }) =>
      call<Api.Coder>("PUT", `${base}/coder`, endpoint),
    forgetCoder: () => call<Api.Coder>("DELETE", `${base}/coder`),
    plan: (afresh: boolean) => post<Api.Plan>("/coder/plan", { afresh }),
    code: (plan: Api.Plan) => post<Api.Project>("/coder/run", plan),
    report: () => get<Content>("/report"),
    tree: () => get<Api.Tree>("/tree"),
    quotes: (query: Api.QuoteQuery) => post<Api.Quotes>("/quotes", query),
    review: (row: number) => get<Api.Review>(`/reviews/${row}`),
    edit: (revision: number, edit: Api.Edit) => post<Api.Tree>("/edits", { revision, edit }),
    undo: (revision: number) => post<Api.Tree>("/undo", { revision }),
    redo: (revision: number) => post<Api.Tree>("/redo", { revision }),
    history: () => get<Api.Step[]>("/history"),
    suggestions: () => get<Api.Suggestion[]>("/suggestions"),
    sample: (id: string) => post<Api.Sample>("/sample", { id }),
    search: (query: string) => post<Api.Matches>("/search", { query }),
    sides: () => get<Api.Sides[]>("/sides"),
    compare: (a: string, b: string) => post<Api.Comparison>("/compare", { a, b }),
    export: (kind: Api.ExportKind) => post<Api.Export>("/exports", { kind }),
  };
}

export type Client = ReturnType<typeof projectClient>;
