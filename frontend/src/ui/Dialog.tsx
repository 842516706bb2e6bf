import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./controls";

interface Props {
  id: string;
  title: string;
  /** Names what is shown. When it changes, the dialog starts again from its top. */
  showing: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ id, title, showing, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const [node, opener] = [dialog.current, document.activeElement];
    node?.showModal();
    return () => {
      node?.close();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  useLayoutEffect(() => {
    close.current?.focus();
    dialog.current?.scrollTo(0, 0);
  }, [showing]);
  const dismiss = () => dialog.current?.close();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape does what a click on the backdrop does
    <dialog
      id={id}
      ref={dialog}
      aria-labelledby={`${id}-title`}
      onClose={(event) => event.currentTarget.isConnected && onClose()}
      onClick={(event) => event.target === dialog.current && dismiss()}
    >
      <div class="sheet">
        <div class="sheet-head">
          <h2 id={`${id}-title`}>{title}</h2>
          <Button class="button screen-only" ref={close} onClick={dismiss}>
            Close
          </Button>
        </div>
        {children}
      </div>
    </dialog>
  );
}
