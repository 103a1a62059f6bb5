import * as monaco from "monaco-editor/editor/editor.api.js";
import "monaco-editor/languages/definitions/javascript/register.js";

// Monaco takes its keys through an EditContext, or else through a text area.
self.state = {};
for (const [name, editContext] of [["Modern", true], ["Classic", false]]) {
  const box = document.body.appendChild(document.createElement("div"));
  box.style = "height: 200px; width: 600px; margin: 16px";
  const editor = monaco.editor.create(box, { value: "let old = 1;", language: "javascript", ariaLabel: name, editContext });
  editor.onDidChangeModelContent(() => (self.state[name] = editor.getValue()));
}
