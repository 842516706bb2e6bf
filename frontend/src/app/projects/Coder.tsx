// A project's language model: its setting, and the question before anything is sent.

import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Card, Note } from "../../ui/layout";
import { counted, joined } from "../../ui/wording";
import type { Client } from "../api/client";
import type { Coder as Setting } from "../api/types";
import { useLoad } from "../loading";
import { useNotices } from "../notices";
import { FormDialog } from "../parts/dialogs";
import { TextField, Tick } from "../parts/fields";
import { Loaded } from "../parts/states";

interface Props {
  client: Client;
  /** Fetches again what has changed. */
  reload(): void;
}

interface DialogProps extends Props {
  onClose(): void;
}

function SettingDialog({ client, setting, reload, onClose }: DialogProps & { setting: Setting }) {
  const { attempt } = useNotices();
  const old = setting.endpoint;
  const [address, setAddress] = useState(old?.address ?? "");
  const [model, setModel] = useState(old?.model ?? "");
  const [key, setKey] = useState("");
  const [budget, setBudget] = useState(`${old?.budget ?? ""}`);
  const [context, setContext] = useState(`${old?.context ?? ""}`);
  const number = (typed: string) => (typed ? Number(typed) : null);
  const numbers = { budget: number(budget), context: number(context) };
  const save = () =>
    attempt(client.setCoder({ address, model, key: key || null, ...numbers })).finally(reload);
  return (
    <FormDialog title="Set up a language model" action="Save" onSubmit={save} onClose={onClose}>
      <TextField
        label="Address of an OpenAI-compatible server"
        placeholder="http://127.0.0.1:11434/v1"
        value={address}
        onChange={setAddress}
        required
      />
      <TextField label="Model" value={model} onChange={setModel} required />
      <TextField
        label="Key, if the server needs one"
        type="password"
        placeholder={setting.has_key && address === old?.address ? "Saved. Type to replace it" : ""}
        value={key}
        onChange={setKey}
      />
      <TextField
        label="Budget: the most reviews to send"
        type="number"
        placeholder="2000"
        value={budget}
        onChange={setBudget}
      />
      <TextField
        label="Context: the tokens that the server allows"
        type="number"
        placeholder={address.startsWith("https:") ? "32000" : "4096"}
        value={context}
        onChange={setContext}
      />
      <Note>Saving sends nothing.</Note>
    </FormDialog>
  );
}

export function ConfirmCoding(props: DialogProps & { afresh?: boolean }) {
  const { client, reload, onClose } = props;
  const { attempt } = useNotices();
  const [afresh, setAfresh] = useState(props.afresh ?? false);
  const load = useLoad(() => client.plan(afresh), [afresh]);
  // Only what is on the screen can be agreed to.
  const plan = load.waiting || load.error ? undefined : load.value;
  async function send() {
    const started = plan && (await attempt(client.code(plan)));
    (started ? reload : load.reload)();
    return started;
  }
  return (
    <FormDialog
      title="Send the reviews?"
      action="Send"
      disabled={!plan?.reviews}
      onSubmit={send}
      onClose={onClose}
    >
      <Loaded load={load} words="Working out what would be sent…">
        {({ host, reviews, tokens, model, past_budget }) =>
          reviews ? (
            <p>
              <b>{host}</b> gets the text of <b>{counted(reviews, "review")}</b>, for {model} to
              code: about <b>{counted(tokens, "token")}</b>, less any replies that are kept from an
              earlier run.
              {past_budget > 0 && ` arde codes ${counted(past_budget, "other review")} offline.`}
            </p>
          ) : (
            <p>
              No review is left to send: a model has read them all, or as many as the budget allows.
            </p>
          )
        }
      </Loaded>
      <Tick checked={afresh} onChange={setAfresh}>
        Let it write the themes and problems afresh
      </Tick>
      <Note>
        {afresh
          ? "The present ones go, and with them your names and merges. Your pinned quotes and corrected sentiments stay."
          : "It keeps the present ones, and only suggests more."}{" "}
        You can undo it.
      </Note>
      <Note>
        Personal data is masked, and equal texts are sent once. The server also gets the problems’
        names with their definitions or examples, and no other column.
      </Note>
    </FormDialog>
  );
}

export function Coder({ client, reload }: Props) {
  const { attempt } = useNotices();
  const load = useLoad(client.coder, []);
  const [dialog, setDialog] = useState<"setting" | "confirm" | null>(null);
  const shared = { client, onClose: () => setDialog(null) };
  return (
    <Card
      title="Language model"
      id="coder"
      hint="A model of your choice can write the problems and code the reviews. Nothing is sent until you agree."
    >
      <Loaded load={load} words="Opening the setting…">
        {(setting) => {
          const { endpoint, missing, has_key } = setting;
          if (missing) return <p>{missing}</p>;
          return (
            <>
              <div class="row spread">
                <p>
                  {endpoint
                    ? joined([endpoint.model, endpoint.address, has_key && "key saved"], " · ")
                    : "None is set up."}
                </p>
                <div class="actions">
                  <Button onClick={() => setDialog("setting")}>
                    {endpoint ? "Change" : "Set up a language model"}
                  </Button>
                  {endpoint && (
                    <>
                      <Button onClick={() => attempt(client.forgetCoder()).finally(load.reload)}>
                        Forget it
                      </Button>
                      <Button class="button primary" onClick={() => setDialog("confirm")}>
                        Code the reviews
                      </Button>
                    </>
                  )}
                </div>
              </div>
              {dialog === "setting" && (
                <SettingDialog {...shared} setting={setting} reload={load.reload} />
              )}
              {dialog === "confirm" && <ConfirmCoding {...shared} reload={reload} />}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

/** In place of the offer to go on with an analysis, as going on needs a new yes. */
export function ResumeCoding({ client, afresh, reload }: Props & { afresh: boolean }) {
  const { attempt } = useNotices();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>Go on</Button>
      <Button onClick={() => attempt(client.cancel()).finally(reload)}>Dismiss</Button>
      {asking && <ConfirmCoding {...{ client, afresh, reload }} onClose={() => setAsking(false)} />}
    </>
  );
}
