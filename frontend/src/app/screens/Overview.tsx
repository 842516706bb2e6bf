import { Report } from "../../report/Report";
import { Button } from "../../ui/controls";
import { counted, number } from "../../ui/wording";
import { useLoad } from "../loading";
import { Loaded } from "../parts/states";
import { useWorkspace } from "../workspace";
import { LatestFiles } from "./LatestFiles";

export function Overview() {
  const { client, project, tree, address, entries, openNode } = useWorkspace();
  const load = useLoad(client.report, [tree.revision]);
  const waiting = project.run ? 0 : project.files.filter(({ rows }) => rows === null).length;
  const go = (screen: string) => () => address.go({ screen });
  const actions = (
    <>
      <Button onClick={go("files")}>Add a file</Button>
      <Button class="button primary" onClick={go("suggestions")}>
        Improve the counts
      </Button>
    </>
  );
  const correct = (id: string) =>
    entries.has(id) && (
      <Button class="button primary" onClick={() => openNode(id)}>
        Correct or check this
      </Button>
    );
  return (
    <Loaded load={load} words="Drawing the overview…">
      {(content) => (
        <Report
          title={project.name}
          content={content}
          address={address}
          actions={actions}
          subjectActions={correct}
        >
          {waiting > 0 && (
            <div class="callout screen-only">
              <p>
                These figures leave out {counted(waiting, "file")} that you have yet to analyse.
              </p>
              <Button onClick={go("files")}>Go to the files</Button>
            </div>
          )}
          {tree.coded_by.length > 0 && (
            <div id="coded-by" class="callout screen-only">
              <p>
                The language model {tree.coded_by.join(", ")} coded{" "}
                {tree.offline
                  ? `${number(tree.reviews - tree.offline)} of ${counted(tree.reviews, "review")}. arde coded the other ${number(tree.offline)} offline, which is less exact.`
                  : "these reviews."}
              </p>
              {tree.offline > 0 && <Button onClick={go("files")}>Go to the language model</Button>}
            </div>
          )}
          <LatestFiles />
        </Report>
      )}
    </Loaded>
  );
}
