import { setUpCard } from "./card.js";
import { setUpChoices, showChoices, swap } from "./choices.js";
import { settings, setUpConnection } from "./connection.js";
import { $ } from "./dom.js";
import { close, setUpEditor } from "./editor.js";
import { forgetOldestEdits } from "./edits.js";
import { setUpExplorer } from "./explorer.js";
import { setUpFiles, showFormats } from "./files.js";
import { forgetAll, keep, recall } from "./kept.js";
import { setUpMoving } from "./moving.js";
import { setUpOffers } from "./offers.js";
import { setUpPointing } from "./pointing.js";
import { setUpTaking } from "./taking.js";
import { isComplete, refresh, setUpText, translation } from "./text.js";

const TYPING_DELAY = 250;

function setUpBoxes() {
  for (const [name, delay] of [["source", TYPING_DELAY], ["glossary", 2 * TYPING_DELAY]]) {
    $(`#${name}`).addEventListener("input", ({ target }) => {
      keep(`${name} text`, target.value);
      $("#unclear").hidden = true;
      close();
      refresh(delay);
    });
  }
  $("#key").addEventListener("input", () => refresh(2 * TYPING_DELAY));
}

function showKept() {
  for (const name of ["source", "glossary"]) $(`#${name}`).value = recall(`${name} text`) ?? "";
  showGlossary($("#glossary").value !== "");
  if (settings) showChoices();
  refresh();
}

/** One that is in force is on show after a reload, or it would change translations unseen. */
function showGlossary(isShown) {
  $("#glossary-card").hidden = !isShown;
  $("#show-glossary").ariaExpanded = isShown;
}

function setUpButtons() {
  $("#swap").onclick = () => {
    // Half a translation must not replace the text in the box.
    if (isComplete()) keep("source text", ($("#source").value = translation()));
    swap();
    refresh();
  };
  $("#show-glossary").onclick = () => {
    showGlossary($("#glossary-card").hidden);
    $("#glossary").focus();
  };
  $("#clear").onclick = () => {
    close();
    const bringBack = forgetAll();
    showKept();
    $("#unclear").hidden = false;
    $("#unclear").onclick = () => {
      bringBack();
      showKept();
      $("#unclear").hidden = true;
    };
  };
}

forgetOldestEdits();
for (const setUp of [setUpText, setUpEditor, setUpCard, setUpOffers, setUpMoving, setUpPointing, setUpExplorer]) setUp();
for (const setUp of [setUpTaking, setUpFiles, setUpBoxes, setUpButtons]) setUp();
setUpChoices(refresh);
if ($("#source").value) keep("source text", $("#source").value); // Pasted before this script had loaded.
showKept();
setUpConnection(() => {
  showChoices();
  showFormats();
  $("#shared").hidden = !settings.suggestions;
  refresh();
});
