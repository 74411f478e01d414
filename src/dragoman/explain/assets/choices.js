// The tokens of one word of the translation, each among the tokens that the model weighed in its place.

function drawChoices(unit, hint = null) {
  const tokens = unit.tokens.map((index) => data.target.tokens[index]);
  const hasAlternatives = tokens.some((token) => token.alternatives);
  $("#choices").classList.toggle("with-alternatives", hasAlternatives);
  $("#choices-title").replaceChildren("Choosing “", isolated(unit.label), "”");
  $("#choices-hint").textContent = hint ?? `Each token${hasAlternatives ? " and its alternatives" : "'s probability"}.`;
  $("#choices").replaceChildren(...tokens.map(rankedTokens));
}

function rankedTokens(token) {
  const ranked = [token, ...(token.alternatives ?? [])].sort((a, b) => b.probability - a.probability);
  return element("ol", { lang: data.target.language ?? "" }, ...ranked.map((one) => tokenRow(one, one === token)));
}

function tokenRow({ piece, probability, rank }, chosen) {
  const place = rank > 1 ? [element("small", {}, `#${rank.toLocaleString("en")}`)] : [];
  return element(
    "li",
    { class: chosen ? "chosen" : "", style: `--part: ${100 * probability}%` },
    element("span", {}, isolated(pieceLabel(piece)), ...place),
    element("span", {}, percent(probability)),
  );
}
