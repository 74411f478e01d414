// The server's settings, the message when something fails, and carrying on when the server is back.
import { call, Outage } from "./client.js";
import { $ } from "./dom.js";
import { storing } from "./kept.js";

const RETRY_DELAY = 1000;
export let settings = null;
let onConnect, timer;

/** `connected` is called at the start, and again whenever it is worth repeating what failed. */
export function setUpConnection(connected) {
  onConnect = connected;
  $("#retry").onclick = () => connect(true);
  // The key is kept for this tab alone.
  storing(() => ($("#key").value = sessionStorage.getItem("key") ?? ""));
  $("#key").addEventListener("input", () => storing(() => sessionStorage.setItem("key", $("#key").value)));
  connect(true);
}

export function showError(error) {
  const isOutage = error instanceof Outage;
  const message = isOutage ? `${error.message} The page keeps trying.` : error.message;
  if ($("#error-text").textContent !== message) $("#error-text").textContent = message; // Or it is read out again.
  $("#error").hidden = false;
  checkSettings(isOutage);
}

/** Any failure may come of a server that was started again, with a key or with other models. */
export function checkSettings(thenRetry = false) {
  clearTimeout(timer);
  timer = setTimeout(() => connect(thenRetry), RETRY_DELAY);
}

/** For a request that the page can do without. */
export const showOutage = (error) => error instanceof Outage && showError(error);

export function hideError() {
  $("#error").hidden = true;
  $("#error-text").textContent = "";
}

async function connect(evenIfUnchanged) {
  clearTimeout(timer);
  let fresh;
  try {
    const [general, languages] = await Promise.all([call("frontend/settings"), call("languages")]);
    fresh = { ...general, languages };
  } catch (error) {
    return showError(error);
  }
  if (!evenIfUnchanged && JSON.stringify(fresh) === JSON.stringify(settings)) return;
  settings = fresh;
  $("#key-entry").hidden = !settings.keyRequired;
  onConnect();
}
