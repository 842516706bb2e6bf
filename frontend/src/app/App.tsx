import { useState } from "preact/hooks";
import { useAddress } from "../ui/address";
import { type Notice, NoticeContext } from "./notices";
import { ProjectPage } from "./ProjectPage";
import { Toast } from "./parts/Toast";
import { Home } from "./projects/Home";

export function App() {
  const address = useAddress();
  const [notice, tell] = useState<Notice | null>(null);
  const { project } = address.choices;
  return (
    <NoticeContext.Provider value={{ notice, tell }}>
      {project ? <ProjectPage key={project} id={project} address={address} /> : <Home />}
      <Toast />
    </NoticeContext.Provider>
  );
}
