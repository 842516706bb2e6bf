import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useNotices } from "../notices";
import { TextField } from "./fields";
import { Failure } from "./states";

interface ModalProps {
  id: string;
  title: string;
  onClose(): void;
  children?: ComponentChildren;
}

/** A dialog that starts in its first field, and shows a failure that it would otherwise cover. */
export function Modal({ id, title, onClose, children }: ModalProps) {
  const { notice, tell } = useNotices();
  useLayoutEffect(() => {
    const field = document.querySelector<HTMLInputElement>(`#${id} input`);
    field?.focus();
    field?.select();
    if (notice?.kind === "failure") tell(null);
  }, []);
  return (
    <Dialog id={id} title={title} showing="" onClose={onClose}>
      {notice?.kind === "failure" && <Failure words={notice.words} />}
      {children}
    </Dialog>
  );
}

interface FormProps extends Omit<ModalProps, "id"> {
  action: string;
  danger?: boolean;
  disabled?: boolean;
  /** The dialog stays open if this resolves to undefined. */
  onSubmit(): Promise<unknown>;
}

export function FormDialog(props: FormProps) {
  const { title, action, danger, disabled, onSubmit, onClose, children } = props;
  const [busy, setBusy] = useState(false);
  async function submit(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    if ((await onSubmit()) === undefined) setBusy(false);
    else onClose();
  }
  return (
    <Modal id="form" title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        {children}
        <div class="actions end">
          <Button onClick={onClose}>Cancel</Button>
          <button
            type="submit"
            class={`button ${danger ? "danger" : "primary"}`}
            aria-busy={busy}
            disabled={disabled}
          >
            {action}
          </button>
        </div>
      </form>
    </Modal>
  );
}

interface NameProps extends Pick<FormProps, "title" | "action" | "onClose"> {
  name?: string;
  onSubmit(name: string): Promise<unknown>;
}

export function NameDialog({ name: old = "", onSubmit, ...dialog }: NameProps) {
  const [name, setName] = useState(old);
  const submit = async () => (old && name === old) || onSubmit(name.trim());
  return (
    <FormDialog {...dialog} onSubmit={submit}>
      <TextField label="Name" value={name} onChange={setName} required />
    </FormDialog>
  );
}
