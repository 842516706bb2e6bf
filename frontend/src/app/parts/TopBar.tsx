import type { ComponentChildren } from "preact";

interface Props {
  /** The open project's. */
  name?: string;
  tabs?: ComponentChildren;
  children?: ComponentChildren;
}

export function TopBar({ name, tabs, children }: Props) {
  return (
    <header class="top-bar screen-only">
      <div class="top-bar-line">
        <a class="brand" href="#all" aria-label="arde: all projects">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <rect width="24" height="24" rx="7" />
            <path d="M7 7.5h10M7 12h6.5M7 16.5h3" />
          </svg>
          arde
        </a>
        {name !== undefined && (
          <p class="trail">
            <a href="#all">Projects</a>
            <b dir="auto">{name || "New project"}</b>
          </p>
        )}
        {children}
        {tabs && <nav aria-label="Screens">{tabs}</nav>}
      </div>
    </header>
  );
}
