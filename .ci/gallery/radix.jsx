import { DropdownMenu, Select, Slider, Switch, unstable_OneTimePasswordField as Code } from "radix-ui";
import { items, show, useKept } from "./shared.jsx";

const popup = { background: "white", border: "1px solid", maxHeight: 240 };

show(function App() {
  const [, setCommand] = useKept("menu", "");
  const [item, setItem] = useKept("select", "");
  const [volume, setVolume] = useKept("slider", [20], String);
  const [code, setCode] = useKept("code", "");
  const [alerts, setAlerts] = useKept("switch", false, String);
  return (
    <div style={{ display: "grid", gap: 16, width: 300, margin: "auto", paddingBottom: 2000 }}>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content style={popup}>
            {["Rename", "Duplicate"].map((name) => (
              <DropdownMenu.Item key={name} onSelect={() => setCommand(name)}>{name}</DropdownMenu.Item>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Select.Root value={item} onValueChange={setItem}>
        <Select.Trigger aria-label="Item"><Select.Value placeholder="Choose" /></Select.Trigger>
        <Select.Portal>
          <Select.Content style={popup}>
            <Select.Viewport>
              {items.slice(0, 60).map((name) => (
                <Select.Item key={name} value={name} disabled={name === "Item 3"}><Select.ItemText>{name}</Select.ItemText></Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Slider.Root value={volume} onValueChange={setVolume} style={{ position: "relative", display: "flex", height: 20 }}>
        <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
        <Slider.Thumb aria-label="Volume" style={{ display: "block", width: 20, height: 20, background: "blue" }} />
      </Slider.Root>
      <Code.Root value={code} onValueChange={setCode}>
        {[1, 2, 3, 4, 5, 6].map((place) => <Code.Input key={place} style={{ width: 24, height: 30 }} />)}
      </Code.Root>
      <Switch.Root aria-label="Alerts" checked={alerts} onCheckedChange={setAlerts} style={{ height: 24 }} />
    </div>
  );
});
