import { projectClient } from "../api/client";
import type { Project } from "../api/types";
import { useNotices } from "../notices";
import { FormDialog } from "../parts/dialogs";

interface Props {
  project: Project;
  onDeleted(): void;
  onClose(): void;
}

export function DeleteProject({ project, onDeleted, onClose }: Props) {
  const { attempt } = useNotices();
  async function remove() {
    await projectClient(project.id).delete();
    onDeleted();
    return true;
  }
  return (
    <FormDialog
      title={`Delete “${project.name}”?`}
      action="Delete for good"
      danger
      onSubmit={() => attempt(remove())}
      onClose={onClose}
    >
      <p>
        Its reviews, its codebook and all your corrections are deleted, and this cannot be undone.
        Your own files, and what you have downloaded, stay where they are.
      </p>
    </FormDialog>
  );
}
