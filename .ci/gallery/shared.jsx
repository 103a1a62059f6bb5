// Each page keeps what its widgets have told the application in `state`, which the tests read.
import { useState } from "react";
import { createRoot } from "react-dom/client";

self.state = {};

export function useKept(name, initial, toText = (value) => value) {
  const [value, setValue] = useState(initial);
  self.state[name] = toText(value);
  return [value, setValue];
}

export const fruits = ["Apple", "Pineapple", "Pear", "Plum"];
export const items = Array.from({ length: 200 }, (_, i) => `Item ${i + 1}`);
export const dayText = (day) => (day?.isValid() ? day.format("YYYY-MM-DD") : "");

export function show(App) {
  createRoot(document.body.appendChild(document.createElement("main"))).render(<App />);
}
