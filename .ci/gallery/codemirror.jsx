import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";

self.state = {};
new EditorView({
  parent: document.body,
  doc: "let old = 1;",
  extensions: [
    basicSetup,
    javascript(),
    EditorView.theme({ "&": { height: "200px" } }),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    EditorView.updateListener.of((update) => (self.state.Source = update.state.doc.toString())),
  ],
});
