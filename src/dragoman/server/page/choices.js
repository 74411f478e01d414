// The languages, the model, the formality and the glossary. The menus show what was wanted, as far as the server has it.
import { settings } from "./connection.js";
import { $ } from "./dom.js";
import { keep, recall } from "./kept.js";

const FORMS = { formal: "Formal", informal: "Informal" };
const [source, target, model, formality] = ["#source-language", "#target-language", "#model", "#formality"].map((id) => $(id));
const modelKey = () => `model ${source.value} ${target.value}`;
let detected = null;

export function setUpChoices(onChange) {
  const remember = (menu, name) => {
    menu.onchange = () => {
      keep(name(), menu.value);
      showChoices();
      onChange();
    };
  };
  remember(source, () => "source");
  remember(target, () => "target");
  remember(model, modelKey);
  remember(formality, () => "formality");
}

/** The fields that every request for a translation shares. */
export const choices = () => ({
  source: source.value,
  target: target.value,
  model: model.value,
  formality: formality.value,
  glossary: glossary(),
});

/** The language that the text is taken to be in. Null while it is yet to be detected. */
export const sourceLanguage = () => (source.value === "auto" ? detected : source.value);

export const directionOf = (code) => (settings.rightToLeft.includes(code) ? "rtl" : "ltr");
export const nameOf = (code) => settings.languages.find((one) => one.code === code)?.name ?? code;

export function swap() {
  const [from, to] = [target.value, sourceLanguage()];
  keep("source", from);
  keep("target", to);
  showChoices();
}

export function showDetected(language) {
  if (language === detected) return;
  detected = language;
  showChoices();
}

export function showChoices() {
  const pairs = settings.models.flatMap(({ name, pairs }) => pairs.map(([from, to]) => ({ name, from, to })));
  const label = (code) => (code !== "auto" ? nameOf(code) : detected ? `${nameOf(detected)} (detected)` : "Detect the language");
  fill(source, [...pairs.map(({ from }) => from), "auto"], recall("source"), label);
  const leaving = pairs.filter(({ from }) => from === sourceLanguage());
  // A detected language rules out only itself: the next text may be in another.
  const targets = source.value !== "auto" ? leaving : pairs.filter(({ to }) => !leaving.length || to !== detected);
  fill(target, targets.map(({ to }) => to), recall("target"), nameOf);
  // With the language to be detected, the server picks the model.
  const models = leaving.filter(({ to }) => source.value !== "auto" && to === target.value);
  fill(model, models.map(({ name }) => name), recall(modelKey()), (name) => name);
  $("#model-choice").hidden = !model.value || settings.models.length === 1;
  $("#swap").disabled = !pairs.some(({ from, to }) => from === target.value && to === sourceLanguage());
  showFormality(pairs.filter(({ to }) => to === target.value));
}

/** Offered only if it will be obeyed, whichever language the next text or file is detected to be in. */
function showFormality(arriving) {
  const answering = (code) => arriving.find(({ name, from }) => from === code && [name, ""].includes(model.value));
  const usualOf = ({ name, from, to }) =>
    settings.models.find((one) => one.name === name).formality.find((one) => one[0] === from && one[1] === to)?.[2];
  const usual = (source.value === "auto" ? arriving.map(({ from }) => from) : [source.value]).map(answering).map(usualOf);
  formality.hidden = !usual.every(Boolean);
  fill(formality, formality.hidden ? [] : Object.keys(FORMS), recall("formality") ?? usual[0], (form) => FORMS[form]);
}

function fill(menu, values, wanted, label) {
  menu.replaceChildren(...[...new Set(values)].map((value) => new Option(label(value), value)));
  if (values.includes(wanted)) menu.value = wanted;
}

function glossary() {
  const rows = $("#glossary").value.split("\n").map((line) => line.match(/^([^=\t]*)[=\t]?(.*)$/s));
  const terms = rows.map(([, term, translation]) => [term.trim(), translation.trim()]);
  return Object.fromEntries(terms.filter(([term]) => term));
}
