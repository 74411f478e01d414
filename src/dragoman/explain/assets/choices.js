// The tokens of one word of the translation, each among the tokens that the model weighed in its place.

function drawChoices(unit, hint = "") {
  const tokens = unit.tokens.map((index) => data.target.tokens[index]);
  const rivals = tokens.some((token) => token.alternatives) ? " and the alternatives" : "";
  $("#choices-title").replaceChildren("How sure of “", isolated(unit.label), "”?");
  $("#choices-hint").textContent = `${hint}The probability of each token${rivals}.`;
  $("#choices").replaceChildren(...tokens.map(contest));
}

function contest(token) {
  const ranked = [token, ...(token.alternatives ?? [])].sort((a, b) => b.probability - a.probability);
  return element("ol", { lang: data.target.language ?? "" }, ...ranked.map((one) => contender(one, one === token)));
}

function contender({ piece, probability, rank }, chosen) {
  const place = rank > 1 ? [element("small", {}, `ranked ${rank.toLocaleString("en")}`)] : [];
  return element(
    "li",
    { class: chosen ? "chosen" : "" },
    element("span", {}, isolated(pieceLabel(piece)), ...place),
    bar(probability),
    element("span", {}, percent(probability)),
  );
}

function drawLeastSure() {
  const { units } = axis(data.target, { level: "words", marks: false });
  drawChoices(units.reduce((least, unit) => (unit.probability < least.probability ? unit : least)), "The least sure word. ");
}
