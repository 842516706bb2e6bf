import { createContext } from "preact";
import { useContext } from "preact/hooks";

export interface Notice {
  words: string;
  kind: "saved" | "failure";
  undo?: () => void;
}

interface Notices {
  notice: Notice | null;
  tell(notice: Notice | null): void;
}

export const NoticeContext = createContext<Notices>({ notice: null, tell() {} });

export function useNotices() {
  const { notice, tell } = useContext(NoticeContext);
  /** The work's result. If it fails, the reader is told why, and the result is undefined. */
  const attempt = <Value>(work: Promise<Value>) =>
    work.catch((error: Error) => void tell({ kind: "failure", words: error.message }));
  return { notice, tell, attempt };
}
