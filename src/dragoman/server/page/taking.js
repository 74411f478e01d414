// Taking the translation away: Copy, and the pairs as TMX. Both wait until it is whole.
import { post } from "./client.js";
import { showError } from "./connection.js";
import { $, element } from "./dom.js";
import { percent } from "./sentence.js";
import { isComplete, isWorking, sentences, shareDone, translation } from "./text.js";

export function setUpTaking() {
  $("#copy").onclick = copy;
  $("#save").onclick = () => save().catch(showError);
  addEventListener("translation", () => {
    $("#copy").disabled = $("#save").disabled = !isComplete() || !sentences.length;
    $("#copy").textContent = "Copy";
    $("#busy").hidden = !isWorking() || !$("#source").value.trim();
    $("#progress").textContent = shareDone() ? percent(shareDone()) : "Translating";
    $("#target").classList.toggle("stale", !isComplete() && !shareDone());
  });
}

async function copy() {
  if (!(await navigator.clipboard?.writeText(translation()).then(() => true, () => false)) && !copyTheOldWay()) {
    return showError(new Error("The browser does not let this page copy. Select the translation, and copy that."));
  }
  $("#copy").textContent = "Copied";
  setTimeout(() => ($("#copy").textContent = "Copy"), 1500);
}

/** Browsers withhold the clipboard from a page that came over plain HTTP from another computer. */
function copyTheOldWay() {
  const box = element("textarea", { class: "unseen", readonly: "" }, translation());
  $("#copy").after(box);
  box.focus({ preventScroll: true });
  box.setSelectionRange(0, box.value.length);
  const isCopied = document.execCommand("copy");
  box.remove();
  $("#copy").focus({ preventScroll: true });
  return isCopied;
}

async function save() {
  const { source, target } = sentences[0].fields;
  const pairs = sentences.filter((one) => !one.isOutdated && one.text.trim()).map((one) => [one.source, one.text]);
  const { tmx } = await post("tmx", { source, target, pairs });
  const href = URL.createObjectURL(new Blob([tmx], { type: "application/octet-stream" }));
  element("a", { href, download: `translation.${source}-${target}.tmx` }).click();
}
