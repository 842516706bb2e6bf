import { useState } from "preact/hooks";
import { Menu } from "../../ui/controls";
import { FormDialog } from "../parts/dialogs";
import { TextField } from "../parts/fields";
import { OTHER, useWorkspace } from "../workspace";

export function ThemeMenu({ value, onChange }: { value: string; onChange(id: string): void }) {
  const themes = useWorkspace().tree.themes.filter(({ id, ignored }) => id !== OTHER && !ignored);
  const options = [
    { value: "", label: "Choose for me" },
    ...themes.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return <Menu id="theme" label="Theme" value={value} options={options} onChange={onChange} />;
}

interface Props {
  theme: string | undefined;
  onAdded(id: string): void;
  onClose(): void;
}

export function AddProblem({ theme: shown, onAdded, onClose }: Props) {
  const { edit, entries } = useWorkspace();
  const [name, setName] = useState("");
  const [definition, setDefinition] = useState("");
  const [examples, setExamples] = useState("");
  const isEmptyTheme = shown && shown !== OTHER && !entries.get(shown)?.children.length;
  const [theme, setTheme] = useState(isEmptyTheme ? shown : "");
  async function add() {
    const saved = await edit({
      op: "add",
      name: name.trim(),
      theme: theme || null,
      definition: definition.trim() || null,
      examples: examples.split("\n").flatMap((line) => line.trim() || []),
    });
    const id = saved?.created.at(-1);
    if (id) onAdded(id);
    return saved;
  }
  return (
    <FormDialog
      title="New problem"
      action="Add and find its quotes"
      onSubmit={add}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="charged twice"
        value={name}
        onChange={setName}
        required
      />
      <TextField
        label="What it is (optional)"
        placeholder="One order is paid for two times"
        value={definition}
        onChange={setDefinition}
      />
      <TextField
        label="How a customer might say it, one way on each line (optional)"
        placeholder="They took the money twice"
        lines={3}
        value={examples}
        onChange={setExamples}
      />
      <ThemeMenu value={theme} onChange={setTheme} />
    </FormDialog>
  );
}
