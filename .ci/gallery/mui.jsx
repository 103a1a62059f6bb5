import { Autocomplete, MenuItem, Slider, TextField } from "@mui/material";
import { DatePicker, LocalizationProvider, TimeField } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { IMaskInput } from "react-imask";
import { dayText, fruits, items, show, useKept } from "./shared.jsx";

const menuItems = fruits.map((name) => <MenuItem key={name} value={name}>{name}</MenuItem>);

show(function App() {
  const [fruit, setFruit] = useKept("select", "");
  const [basket, setBasket] = useKept("several", ["Plum"], String);
  const [item, setItem] = useKept("search", null);
  const [day, setDay] = useKept("date", null, dayText);
  const [time, setTime] = useKept("time", null, (value) => (value?.isValid() ? value.format("HH:mm") : ""));
  const [volume, setVolume] = useKept("slider", 20, String);
  const [, setPhone] = useKept("mask", "");
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <div style={{ display: "grid", gap: 16, width: 300 }}>
        <TextField select label="Fruit" value={fruit} onChange={(event) => setFruit(event.target.value)}>{menuItems}</TextField>
        <TextField select label="Basket" slotProps={{ select: { multiple: true } }} value={basket} onChange={(event) => setBasket(event.target.value)}>
          {menuItems}
        </TextField>
        <Autocomplete options={items} value={item} onChange={(_, value) => setItem(value)} renderInput={(props) => <TextField {...props} label="Search" />} />
        <DatePicker label="Due" value={day} onChange={setDay} />
        <TimeField label="Start" value={time} onChange={setTime} />
        <Slider aria-label="Volume" value={volume} onChange={(_, value) => setVolume(value)} />
        <IMaskInput aria-label="Phone" mask="+1 (000) 000-0000" lazy={false} unmask onAccept={setPhone} />
      </div>
    </LocalizationProvider>
  );
});
