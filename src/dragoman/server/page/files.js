// Files that are dropped on the page or chosen with its button.
import { choices, nameOf } from "./choices.js";
import { call, upload } from "./client.js";
import { checkSettings, settings } from "./connection.js";
import { $, element, note, problem } from "./dom.js";

const WARNINGS_SHOWN = 5;
let queue = Promise.resolve(); // One at a time, however many are dropped.

export function showFormats() {
  $("#file").accept = settings.supportedFilesFormat.join(",");
  $("#choose-file").title = settings.supportedFilesFormat.join(" ");
}

export function setUpFiles() {
  $("#choose-file").onclick = () => $("#file").click();
  $("#file").onchange = () => {
    [...$("#file").files].forEach(add);
    $("#file").value = "";
  };
  onFileDrag("dragover", () => ($("#drop").hidden = false));
  onFileDrag("dragleave", (event) => ($("#drop").hidden = !event.relatedTarget));
  onFileDrag("drop", (event) => {
    $("#drop").hidden = true;
    [...event.dataTransfer.files].forEach(add);
  });
}

function onFileDrag(type, handle) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    handle(event);
  });
}

function add(file) {
  const [fields, controller] = [choices(), new AbortController()];
  const status = element("span", { class: "spinner", role: "status", "aria-label": "Translating" });
  const onclick = () => {
    controller.abort();
    row.remove();
  };
  const remove = element("button", { class: "plain end", "aria-label": `Remove ${file.name}`, onclick }, "✕");
  const bar = element("div", { class: "bar" }, element("strong", { dir: "auto" }, file.name), status, remove);
  const row = element("li", { class: "card" }, bar);
  $("#files").prepend(row);
  row.scrollIntoView({ block: "nearest" });
  queue = queue.then(async () => {
    try {
      const { href, download, warnings } = await translate(file, fields, controller.signal);
      status.replaceWith(element("a", { href, download }, `Download in ${nameOf(fields.target)}`));
      row.append(...listed(warnings));
    } catch (error) {
      if (controller.signal.aborted) return;
      const again = () => {
        row.remove();
        add(file);
      };
      status.replaceWith(element("button", { onclick: again }, "Try again"));
      row.append(problem(error.message));
      checkSettings();
    }
  });
}

/** The result is fetched at once, so that its link outlasts the server's copy, and the server. */
async function translate(file, fields, signal) {
  // A browser hides the server's answer when an upload is cut off, so the size is checked here too.
  if (file.size > settings.fileSizeLimit) {
    throw new Error(`The file is larger than the limit of ${Math.round(settings.fileSizeLimit / 2 ** 20)} MB.`);
  }
  const form = { ...fields, glossary: JSON.stringify(fields.glossary), warnings: true, file };
  const { translatedFileUrl, warnings } = await upload("translate_file", form, signal);
  const read = async (response) => ({
    download: decodeURIComponent(response.headers.get("Content-Disposition").split("UTF-8''")[1]),
    href: URL.createObjectURL(await response.blob()),
  });
  // Behind a proxy, the server does not know its own address.
  return { ...(await call(`download_file/${translatedFileUrl.split("/").at(-1)}`, { signal }, read)), warnings };
}

function listed(warnings) {
  const notes = warnings.map(({ message }) => note(message));
  if (notes.length <= WARNINGS_SHOWN) return notes;
  const more = element("details", {}, element("summary", {}, `${notes.length - WARNINGS_SHOWN} more warnings`));
  for (const one of notes.splice(WARNINGS_SHOWN)) more.append(one);
  return [...notes, more];
}
