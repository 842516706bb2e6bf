import type { ButtonHTMLAttributes } from "preact";

export interface Option {
  value: string;
  label: string;
  disabled?: boolean;
}

interface Field {
  id: string;
  label: string;
  value: string;
  onChange(value: string): void;
}

/** Its class gives the look: `button`, `button primary`, `button small` or `link`. */
export function Button(props: ButtonHTMLAttributes<HTMLButtonElement>) {
  return <button type="button" class="button" {...props} />;
}

export function Menu({
  id,
  label,
  value,
  onChange,
  options,
}: Field & { options: readonly Option[] }) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        id={id}
        value={value}
        autocomplete="off"
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value} disabled={option.disabled}>
            {option.label}
          </option>
        ))}
      </select>
    </label>
  );
}

export function SearchBox({ id, label, value, onChange }: Field) {
  return (
    <input
      type="search"
      id={id}
      value={value}
      autocomplete="off"
      placeholder={label}
      aria-label={label}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
