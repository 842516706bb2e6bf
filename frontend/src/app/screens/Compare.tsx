import { Button, type Option } from "../../ui/controls";
import type { Sides } from "../api/types";
import { useLoad } from "../loading";
import { Blank, Loaded } from "../parts/states";
import { useWorkspace } from "../workspace";
import { ComparisonView } from "./ComparisonView";

const REST: Option = { value: "rest", label: "All the rest" };

interface MenuProps {
  name: "a" | "b";
  label: string;
  value: string;
  families: readonly Sides[];
  onChange(value: string): void;
}

function SideMenu({ name, label, value, families, onChange }: MenuProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <select id={`side-${name}`} value={value} onChange={(e) => onChange(e.currentTarget.value)}>
        {name === "b" && <option value={REST.value}>{REST.label}</option>}
        {families.map((family) => (
          <optgroup key={family.name} label={family.name}>
            {family.options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

function Chosen({ families }: { families: readonly Sides[] }) {
  const { client, tree, address } = useWorkspace();
  const options = [...families.flatMap((family) => family.options), REST];
  const find = (value: string | undefined) => options.find((option) => option.value === value);
  const familyOf = (value: string) =>
    families.find((family) => family.options.some((option) => option.value === value));
  const first = families[0]?.options ?? [];
  const a = find(address.choices.a) ?? first.at(-2) ?? first[0] ?? REST;
  /** Sides of two families would share reviews, so the second follows the first. */
  function partner(value: string): Option {
    const siblings = familyOf(value)?.options ?? [];
    const place = siblings.findIndex((option) => option.value === value);
    return siblings[place + 1] ?? siblings[place - 1] ?? REST;
  }
  const wanted = find(address.choices.b);
  const fits =
    wanted === REST || (wanted !== a && familyOf(wanted?.value ?? "") === familyOf(a.value));
  const b = wanted && fits ? wanted : partner(a.value);
  const others = families
    .filter((family) => family === familyOf(a.value))
    .map((family) => ({ ...family, options: family.options.filter((option) => option !== a) }));
  const load = useLoad(async () => {
    const result = await client.compare(a.value, b.value);
    return { ...result, a: { ...result.a, name: a.label }, b: { ...result.b, name: b.label } };
  }, [a, b, tree.revision]);
  const choose = (side: string) => (value: string) =>
    address.go({ a: a.value, b: b.value, [side]: value });
  return (
    <div class="stack">
      <div class="controls">
        <SideMenu
          name="a"
          label="Compare"
          value={a.value}
          families={families}
          onChange={choose("a")}
        />
        <SideMenu name="b" label="with" value={b.value} families={others} onChange={choose("b")} />
      </div>
      <Loaded load={load} words="Comparing…">
        {(comparison) => <ComparisonView comparison={comparison} />}
      </Loaded>
    </div>
  );
}

export function Compare() {
  const { client, project, address } = useWorkspace();
  const load = useLoad(client.sides, [project.revision]);
  return (
    <div class="stack">
      <h1>Compare</h1>
      <Loaded load={load} words="Looking for what can be compared…">
        {(families) =>
          families.length ? (
            <Chosen families={families} />
          ) : (
            <Blank title="There are no two sides to compare yet">
              <p class="muted">
                That needs dates, ratings, a group such as the product, or a second file.
              </p>
              <Button class="button primary" onClick={() => address.go({ screen: "files" })}>
                Add a file or change columns
              </Button>
            </Blank>
          )
        }
      </Loaded>
    </div>
  );
}
