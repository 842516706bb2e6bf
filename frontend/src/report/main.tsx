// The entry point of the report as one file, which holds its own data.

import "../styles/index.css";
import { render } from "preact";
import { encodeChoices, useAddress } from "../ui/address";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import type { Content } from "./model/content";
import { Report } from "./Report";

/** `blank` is the file before anything was drawn, from which copies are saved. */
function Page({ content, blank }: { content: Content; blank: HTMLElement }) {
  const address = useAddress();
  function saveCopy() {
    blank.dataset.view = encodeChoices(address.choices);
    download("report-view.html", "text/html", `<!doctype html>\n${blank.outerHTML}`);
  }
  const save = (
    <Button
      id="save"
      title="The copy opens with these filters, and still holds every review."
      onClick={saveCopy}
    >
      Save a copy with this view
    </Button>
  );
  return <Report title={document.title} content={content} address={address} actions={save} />;
}

const blank = document.documentElement.cloneNode(true) as HTMLElement;
const content: Content = JSON.parse(document.getElementById("data")?.textContent ?? "");
if (!location.hash && blank.dataset.view) history.replaceState(null, "", `#${blank.dataset.view}`);
render(<Page content={content} blank={blank} />, document.getElementById("page") as HTMLElement);
