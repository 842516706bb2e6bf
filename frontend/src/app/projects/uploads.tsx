import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { projectClient } from "../api/client";
import { useNotices } from "../notices";

export interface Uploads {
  /** Files are being dragged over the window. */
  hovering: boolean;
  sending: { name: string; share: number } | null;
  add(files: readonly File[]): void;
}

/** Sends the files that are chosen, or dropped anywhere in the window, to the project `target` gives. */
export function useUploads(
  target: () => Promise<string>,
  onDone: (project: string, added: number) => void,
): Uploads {
  const { attempt, tell } = useNotices();
  const [hovering, setHovering] = useState(false);
  const [sending, setSending] = useState<Uploads["sending"]>(null);

  async function add(files: readonly File[]) {
    if (!files[0]) return;
    tell(null);
    setSending({ name: files[0].name, share: 0 });
    const project = await attempt(target());
    if (project) {
      const refusals: string[] = [];
      for (const file of files) {
        await projectClient(project)
          .upload(file, (share) => setSending({ name: file.name, share }))
          .catch((error: Error) => refusals.push(error.message));
      }
      if (refusals.length) tell({ kind: "failure", words: refusals.join(" ") });
      onDone(project, files.length - refusals.length);
    }
    setSending(null);
  }

  const latest = useRef(add);
  latest.current = add;
  useEffect(() => {
    function follow(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type === "dragover");
      if (event.type === "drop") latest.current([...event.dataTransfer.files]);
    }
    const types = ["dragover", "dragleave", "drop"] as const;
    for (const type of types) addEventListener(type, follow);
    return () => {
      for (const type of types) removeEventListener(type, follow);
    };
  }, []);
  return { hovering, sending, add };
}

interface Props {
  uploads: Uploads;
  title: string;
  hint: string;
  primary?: boolean;
}

export function DropZone({ uploads: { hovering, sending, add }, title, hint, primary }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <div class={`drop-zone ${hovering ? "hovering" : ""} ${primary ? "large" : ""}`}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M12 15V4m-4 4 4-4 4 4M4 14v4a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-4" />
      </svg>
      <div>
        <h2>{sending ? `Adding ${sending.name}…` : title}</h2>
        <p class="muted">{hint}</p>
      </div>
      {sending ? (
        <progress value={sending.share} aria-label="Sent" />
      ) : (
        <Button class={`button ${primary ? "primary" : ""}`} onClick={() => input.current?.click()}>
          Choose files
        </Button>
      )}
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget: field }) => {
          add([...(field.files ?? [])]);
          field.value = ""; // so that the same file can be chosen again
        }}
      />
    </div>
  );
}
