import { useLayoutEffect, useRef } from "preact/hooks";

/** By key: "r", "ArrowUp", "Shift+ArrowUp" or "Ctrl+z". Ctrl stands for Command too. */
export type Keys = Partial<Record<string, false | (() => unknown)>>;

const TYPED_IN = "textarea, select, input:not([type=checkbox])";

/** Do what the event's key stands for, if anything. */
export function press(keys: Keys, event: KeyboardEvent) {
  const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
  const control = ctrlKey || metaKey;
  const isCharacter = key.length === 1;
  const name = [
    control && "Ctrl",
    shiftKey && (control || !isCharacter) && "Shift",
    isCharacter ? key.toLowerCase() : key,
  ];
  const action = keys[name.filter(Boolean).join("+")];
  if (!action || altKey || event.defaultPrevented || event.isComposing) return;
  event.preventDefault();
  // A key that is held down may move, but must not edit again and again.
  if (!event.repeat || key.startsWith("Arrow")) action();
}

/** Keys for the whole page, or for the dialog of this id while it is on top. */
export function useKeys(keys: Keys, dialog?: string, when = () => true) {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    function listen(event: KeyboardEvent) {
      const top = [...document.querySelectorAll("dialog[open]")].at(-1);
      const typing = event.target instanceof Element && event.target.matches(TYPED_IN);
      if (top?.id === dialog && !typing && when()) press(latest.current, event);
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [dialog]);
}

/** Whether the element that had the focus has gone, so that another should take it. */
export const focusIsLost = () => document.activeElement === document.body;
