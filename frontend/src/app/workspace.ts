// An open project that has figures: its tree, and the edits to it.

import { createContext } from "preact";
import { useContext, useMemo, useRef, useState } from "preact/hooks";
import type { Address } from "../ui/address";
import { type Client, Refusal } from "./api/client";
import type { Edit, Project, Tree, TreeNode } from "./api/types";
import { useLoad } from "./loading";
import { useNotices } from "./notices";

export const OTHER = "(other)";

/** A node with its theme, if it is not one itself. */
export interface Entry extends TreeNode {
  theme?: TreeNode;
}

export function useEditing(client: Client, project: Project) {
  const { tell, attempt } = useNotices();
  const [edited, setEdited] = useState<Tree>();
  const [pending, setPending] = useState(0);
  const revision = useRef(-1);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  // After an upgrade a project is counted again, and has no tree until that run ends.
  const running = project.run?.state === "running";
  const unlessCounting = (error: Refusal) =>
    running && error.code === "busy" ? undefined : Promise.reject(error);
  const load = useLoad(
    async () => (project.ready ? client.tree().catch(unlessCounting) : undefined),
    [project.ready, project.revision, running],
  );
  const tree = (edited?.revision ?? -1) > (load.value?.revision ?? -1) ? edited : load.value;
  revision.current = Math.max(revision.current, tree?.revision ?? -1);

  async function commit(send: (revision: number) => Promise<Tree>) {
    try {
      const saved = await send(revision.current);
      revision.current = saved.revision;
      setEdited(saved);
      return saved;
    } catch (error) {
      if (error instanceof Refusal && error.code === "stale") load.reload();
      throw error;
    }
  }

  /** Edits go one at a time, each on the revision that the one before it made. */
  async function save(send: (revision: number) => Promise<Tree>) {
    tell(null);
    setPending((count) => count + 1);
    const turn = queue.current.then(() => attempt(commit(send)));
    queue.current = turn;
    const saved = await turn;
    setPending((count) => count - 1);
    return saved;
  }

  async function undo() {
    const saved = await save(client.undo);
    if (saved) tell({ kind: "saved", words: `Undone: ${saved.redo}` });
    return saved;
  }

  async function change(send: (revision: number) => Promise<Tree>) {
    const saved = await save(send);
    if (saved) tell({ kind: "saved", words: saved.undo ?? "Saved", undo });
    return saved;
  }

  const entries = useMemo(() => {
    const all = (tree?.themes ?? []).flatMap((theme): Entry[] => [
      theme,
      ...theme.children.map((child) => ({ ...child, theme })),
    ]);
    return new Map(all.map((entry) => [entry.id, entry]));
  }, [tree]);

  return {
    load: { ...load, value: tree },
    entries,
    saving: pending > 0,
    /** Resolves to the new tree, or to undefined if nothing was saved. */
    edit: (edit: Edit) => change((revision) => client.edit(revision, edit)),
    redo: () => change(client.redo),
    undo,
  };
}

export interface Workspace extends ReturnType<typeof useEditing> {
  client: Client;
  project: Project;
  tree: Tree;
  address: Address;
  /** A `plain` review has only its text, so that nothing sways whoever judges it. */
  openReview(row: number, plain?: boolean): void;
  /** Go to a theme or a problem on the screen Correct. */
  openNode(id: string): void;
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error("A screen was rendered outside a project.");
  return workspace;
}
