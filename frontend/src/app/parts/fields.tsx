import type { ComponentChildren } from "preact";
import { Button } from "../../ui/controls";

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  required?: boolean;
  type?: "password" | "number";
  lines?: number;
  onChange(value: string): void;
}

const KINDS = {
  text: { type: "text", autocomplete: "off" },
  number: { type: "number", autocomplete: "off" },
  // Or a browser would fill in some saved password.
  password: { type: "password", autocomplete: "new-password" },
} as const;

export function TextField({ label, type, lines, onChange, ...field }: TextProps) {
  const onInput = (event: { currentTarget: { value: string } }) =>
    onChange(event.currentTarget.value);
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
    <label class="field">
      <span>{label}</span>
      {lines ? (
        <textarea rows={lines} onInput={onInput} {...field} />
      ) : (
        <input {...KINDS[type ?? "text"]} onInput={onInput} {...field} />
      )}
    </label>
  );
}

interface TickProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export const Tick = ({ checked, onChange, children }: TickProps) => (
  <label class="tick">
    <input
      type="checkbox"
      checked={checked}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
    <span>{children}</span>
  </label>
);

interface KeyedProps {
  /** The key that does the same. */
  shortcut: string;
  look?: string;
  disabled?: boolean;
  onClick(): unknown;
  children: ComponentChildren;
}

/** A button that shows its key. */
export const KeyedButton = ({ shortcut, look = "small", children, ...button }: KeyedProps) => (
  <Button class={`button ${look}`} aria-keyshortcuts={shortcut} {...button}>
    {children}
    <span class="key" aria-hidden="true" data-key={shortcut} />
  </Button>
);
