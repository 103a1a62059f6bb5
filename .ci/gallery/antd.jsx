import { AutoComplete, Button, DatePicker, Dropdown, Input, InputNumber, Select, Slider } from "antd";
import { dayText, fruits, items, show, useKept } from "./shared.jsx";

const optionsOf = (labels) => labels.map((label) => ({ label, value: label }));
const numbered = items.map((label, id) => ({ label, value: id }));

show(function App() {
  const [, setCommand] = useKept("menu", "");
  const [item, setItem] = useKept("virtual", undefined);
  const [found, setFound] = useKept("search", undefined);
  const [id, setId] = useKept("byId", undefined, String);
  const [basket, setBasket] = useKept("several", [], String);
  const [free, setFree] = useKept("free", "");
  const [day, setDay] = useKept("date", null, dayText);
  const [volume, setVolume] = useKept("slider", 20, String);
  const [amount, setAmount] = useKept("amount", 0, String);
  const [code, setCode] = useKept("code", "");
  return (
    <div style={{ display: "grid", gap: 16, width: 300 }}>
      <Dropdown trigger={["click"]} menu={{ items: [{ key: "Rename", label: "Rename" }], onClick: ({ key }) => setCommand(key) }}>
        <Button>Actions</Button>
      </Dropdown>
      <Select aria-label="Item" options={optionsOf(items)} value={item} onChange={setItem} />
      <Select aria-label="Search" showSearch options={optionsOf(items)} value={found} onChange={setFound} />
      <Select aria-label="By id" showSearch options={numbered.slice(0, 30)} value={id} onChange={setId} />
      <Select aria-label="Basket" mode="multiple" options={optionsOf(fruits)} value={basket} onChange={setBasket} />
      <AutoComplete aria-label="Anything" options={optionsOf(fruits)} value={free} onChange={setFree} />
      <DatePicker aria-label="Due" value={day} onChange={setDay} disabledDate={(date) => date.year() > 2040} />
      <Slider ariaLabelForHandle="Volume" value={volume} onChange={setVolume} />
      <InputNumber
        aria-label="Amount"
        value={amount}
        onChange={setAmount}
        max={5000}
        formatter={(value) => `$ ${value}`.replace(/\B(?=(\d{3})+(?!\d))/g, ",")}
        parser={(text) => text.replace(/[$\s,]/g, "")}
      />
      <Input.OTP value={code} onChange={setCode} />
    </div>
  );
});
