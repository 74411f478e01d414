// The attention explorer, in a dialog.
import { Latest } from "./client.js";
import { $, element, problem } from "./dom.js";

const body = $("#explorer-body");
const requests = new Latest(({ message }) => body.replaceChildren(problem(message)));

export function setUpExplorer() {
  $("#close-explorer").onclick = () => $("#explorer").close();
  $("#explorer").addEventListener("close", () => requests.cancel());
  addEventListener("message", ({ source, data }) => {
    if (data === "close" && source === $("iframe")?.contentWindow) $("#explorer").close();
  });
}

export function openExplorer({ fields, source: q, text: translation }) {
  body.replaceChildren(element("p", { class: "hint" }, "Reading the model's attention…"));
  $("#explorer").showModal();
  requests.run(async (post) => {
    const { html } = await post("explain", { ...fields, q, translation, format: "html" });
    const frame = element("iframe", { title: "Attention explorer", sandbox: "allow-scripts", src: "page/sandbox.html" });
    frame.addEventListener("load", () => frame.contentWindow.postMessage(html, "*"), { once: true });
    body.replaceChildren(frame);
  });
}
