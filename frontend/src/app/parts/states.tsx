// What a screen shows while it waits, when it has failed, and when it has nothing.

import type { ComponentChildren } from "preact";
import { Button } from "../../ui/controls";
import type { Load } from "../loading";

interface Parent {
  children?: ComponentChildren;
}

export const Waiting = ({ children }: Parent) => (
  <p class="waiting" role="status">
    <i class="spinner" />
    {children}
  </p>
);

export function Failure({ words, retry, children }: Parent & { words: string; retry?(): void }) {
  return (
    <div class="callout failure" role="alert">
      <p>{words}</p>
      {retry && (
        <Button class="button small" onClick={retry}>
          Try again
        </Button>
      )}
      {children}
    </div>
  );
}

export const Blank = ({ title, children }: Parent & { title: string }) => (
  <div class="blank">
    <h2>{title}</h2>
    {children}
  </div>
);

interface LoadedProps<Value> {
  load: Load<Value | undefined>;
  /** What is awaited. */
  words: string;
  /** Do not fade the last answer while the next is awaited. */
  steady?: boolean;
  children(value: Value): ComponentChildren;
}

export function Loaded<Value>({ load, words, steady, children }: LoadedProps<Value>) {
  if (load.error) return <Failure words={load.error.message} retry={load.reload} />;
  if (load.value === undefined) return <Waiting>{words}</Waiting>;
  return <div aria-busy={load.waiting && !steady}>{children(load.value)}</div>;
}
