import { useLayoutEffect, useState } from "preact/hooks";

export interface Load<Value> {
  /** The last answer, which stays while the next is awaited. */
  value: Value | undefined;
  error: Error | undefined;
  waiting: boolean;
  reload(): void;
}

/** Asks again whenever an input changes, and drops an answer that comes too late. */
export function useLoad<Value>(ask: () => Promise<Value>, inputs: readonly unknown[]): Load<Value> {
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState<{ key?: string; value?: Value; error?: Error }>({});
  const key = JSON.stringify([tries, inputs]);
  useLayoutEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setLast({ key, value }),
      (error) => wanted && setLast(({ value }) => ({ key, value, error })),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  const waiting = last.key !== key;
  return {
    value: last.value,
    error: waiting ? undefined : last.error,
    waiting,
    reload: () => setTries((count) => count + 1),
  };
}

/** The value, once it has stopped changing for a moment. */
export function useSettled<Value>(value: Value, milliseconds = 200): Value {
  const [settled, setSettled] = useState(value);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
