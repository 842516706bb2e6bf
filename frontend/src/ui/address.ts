// The reader's choices, kept after the # of the address so that Back, Forward and bookmarks work.

import { useLayoutEffect, useState } from "preact/hooks";

export type Choices = Readonly<Record<string, string>>;

export interface Address {
  choices: Choices;
  /** Counts the times that the reader came by a link, rather than by a control or by Back. */
  arrivals: number;
  /** Make these changes as a step that Back undoes. An empty value removes its key. */
  go(changes: Choices): void;
  /** Make these changes within the present step. */
  amend(changes: Choices): void;
  /** Make these changes as a step that `leave` takes back, as when a dialog opens. */
  enter(changes: Choices): void;
  /** Take back `enter`. Where a link led straight here, make these changes instead. */
  leave(changes: Choices): void;
}

const read = (): Choices => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Never empty, so that choices which were cleared differ from those never made. */
export function encodeChoices(choices: Choices): string {
  const made = Object.entries(choices).filter(([, value]) => value);
  return new URLSearchParams(made).toString() || "all";
}

export function useAddress(): Address {
  const [choices, setChoices] = useState(read);
  const [arrivals, setArrivals] = useState(0);
  useLayoutEffect(() => {
    const follow = () => {
      setChoices(read());
      // Only a step that this page has not seen has no state.
      if (history.state !== null) return;
      history.replaceState({}, "");
      setArrivals((count) => count + 1);
    };
    follow();
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  function write(method: "pushState" | "replaceState", state: unknown, changes: Choices) {
    history[method](state, "", `#${encodeChoices({ ...read(), ...changes })}`);
    setChoices(read());
  }
  const amend = (changes: Choices) => write("replaceState", history.state, changes);
  return {
    choices,
    arrivals,
    amend,
    go: (changes) => write("pushState", {}, changes),
    enter: (changes) => write("pushState", { entered: true }, changes),
    leave: (changes) => (history.state?.entered ? history.back() : amend(changes)),
  };
}
