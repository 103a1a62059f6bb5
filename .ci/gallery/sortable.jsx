import Sortable from "sortablejs";

// One list uses the browser's drag and drop, and the other follows the mouse.
self.state = {};
for (const [name, forceFallback] of [["native", false], ["mouse", true]]) {
  const list = document.body.appendChild(document.createElement("div"));
  for (const letter of "ABCD") {
    const row = list.appendChild(document.createElement("div"));
    row.textContent = `${name} ${letter}`;
    row.dataset.id = letter;
    row.style = "padding: 12px; border: 1px solid; cursor: move";
  }
  const sortable = Sortable.create(list, { animation: 150, forceFallback, onEnd: () => (self.state[name] = sortable.toArray().join("")) });
}
