// The panel's page. It speaks JSON-RPC with the client that frames it, and puts whatever it is told on the page as text.

/**
 * @typedef {{ current: number | null, canUndo: boolean }} State
 * @typedef {{ name: string, label: string, account: string, lufs: number | null, curveDb: number[], canKeep: boolean }} Sound
 * @typedef {{ title: string, subject: string, notes: string, bandsHz: number[], sounds: Sound[], state: State }} Panel
 * @typedef {{ isError?: boolean, content?: { text?: string }[], structuredContent?: unknown, _meta?: Record<string, unknown> }} ToolResult
 * @typedef {{ theme?: "light" | "dark", styles?: { variables?: Record<string, string | undefined> } }} HostContext
 * @typedef {{ jsonrpc?: string, id?: number | string, method?: string, params?: unknown, result?: unknown, error?: { code: number, message: string } }} Message
 */

const CURVE_RANGE_DB = 66;
const MARKS = [{ hz: 100, text: "100" }, { hz: 1000, text: "1k" }, { hz: 10000, text: "10k" }];
/** How the server's reason ends when the ear guard holds a change back. */
const HELD_BACK = "Turn down before you go ahead.";

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${selector}`);
}

const list = find(document, "ol", HTMLOListElement);
const player = find(document, "audio", HTMLAudioElement);
const statusLine = find(document, "#status", HTMLElement);
const undoButton = find(document, "#undo", HTMLButtonElement);
const goAheadButton = find(document, "#go-ahead", HTMLButtonElement);

/** @type {Map<number | string, { resolve: (result: unknown) => void, reject: (error: Error) => void }>} */
const awaited = new Map();
/** @type {Map<number, string>} */
const audioUrls = new Map();
let lastRequestId = 0;
let panelId = "";
/** @type {number | null} The sound that is playing, or is being fetched to play. */
let playing = null;
let isChanging = false;

/** @param {Message} message */
function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<unknown>}
 */
function request(method, params) {
  const id = ++lastRequestId;
  send({ id, method, params });
  return new Promise((resolve, reject) => awaited.set(id, { resolve, reject }));
}

/** @param {ToolResult} result */
function textOf(result) {
  return (result.content ?? []).map((block) => block.text ?? "").join(" ");
}

/**
 * @param {string} name
 * @param {object} [more]
 * @returns {Promise<unknown>}
 */
async function callTool(name, more) {
  const result = /** @type {ToolResult} */ (await request("tools/call", { name, arguments: { panel: panelId, ...more } }));
  if (result.isError) throw new Error(textOf(result));
  return result.structuredContent;
}

/** @param {string} text */
function say(text) {
  statusLine.textContent = text;
  statusLine.classList.remove("fault");
  goAheadButton.hidden = true;
}

/** @param {unknown} error */
function sayFault(error) {
  say(error instanceof Error ? error.message : String(error));
  statusLine.classList.add("fault");
}

/** @param {HostContext} context */
function adopt({ theme, styles }) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value ?? "");
}

/** @param {ToolResult} result */
async function showResult(result) {
  const id = result._meta?.["moondust/panel"];
  if (result.isError) throw new Error(textOf(result));
  if (typeof id !== "string") return say("There is nothing to play here.");
  panelId = id;
  audioUrls.clear();
  const panel = /** @type {Panel} */ (await callTool("panel_read"));
  find(document, "h1", HTMLElement).textContent = panel.title;
  find(document, "#subject", HTMLElement).textContent = `${panel.subject} · ${panel.notes}`;
  find(document, "header", HTMLElement).hidden = false;
  list.replaceChildren(...panel.sounds.map((sound, number) => row(panel, sound, number)));
  showState(panel.state);
  say("");
}

/**
 * @param {Panel} panel
 * @param {Sound} sound
 * @param {number} number
 */
function row(panel, sound, number) {
  const item = document.importNode(find(find(document, "template", HTMLTemplateElement).content, "li", HTMLLIElement), true);
  const level = sound.lufs === null ? "silent" : `${sound.lufs.toFixed(1)} LUFS`;
  for (const [part, text] of Object.entries({ name: sound.name, label: sound.label, account: sound.account, level })) {
    find(item, `.${part}`, HTMLElement).textContent = text;
  }
  const playButton = find(item, ".play", HTMLButtonElement);
  playButton.ariaLabel = `Play ${sound.name}`;
  playButton.onclick = () => toggle(number);
  const keepButton = find(item, ".keep", HTMLButtonElement);
  keepButton.ariaLabel = `Keep ${sound.name}`;
  keepButton.hidden = !sound.canKeep;
  keepButton.onclick = () => change("panel_keep", { sound: number }, `Keep on "${`${sound.name} ${sound.label}`.trim()}"`);
  drawSpectrum(find(item, "figure", HTMLElement), panel, sound);
  return item;
}

/**
 * The sound's curve as a line over the first sound's, on a scale that all share.
 * @param {HTMLElement} figure
 * @param {Panel} panel
 * @param {Sound} sound
 */
function drawSpectrum(figure, { bandsHz, sounds }, sound) {
  const topDb = Math.max(...sounds.flatMap((each) => each.curveDb)) + 2;
  const x = (/** @type {number} */ hz) => (100 * Math.log(hz / bandsHz[0])) / Math.log(Math.max(...bandsHz) / bandsHz[0]);
  const y = (/** @type {number} */ db) => Math.min(100, (100 * (topDb - db)) / CURVE_RANGE_DB);
  const points = (/** @type {Sound} */ { curveDb }) => curveDb.map((db, band) => `${x(bandsHz[band])},${y(db)}`).join(" ");
  const grid = MARKS.map(({ hz }) => `M${x(hz)},0 V100`).join(" ");
  const paths = { grid, original: `M0,100 ${points(sounds[0])} 100,100`, own: `M${points(sound)}` };
  for (const [name, path] of Object.entries(paths)) find(figure, `.${name}`, SVGPathElement).setAttribute("d", path);
  find(figure, "svg", SVGSVGElement).ariaLabel = `Spectrum of ${sound.name}`;
  for (const { hz, text } of MARKS) {
    const mark = find(figure, "figcaption", HTMLElement).appendChild(document.createElement("span"));
    mark.textContent = text;
    mark.style.left = `${x(hz)}%`;
  }
}

/** @param {State} state */
function showState({ current, canUndo }) {
  [...list.children].forEach((item, number) => (item.ariaCurrent = String(number === current)));
  undoButton.ariaDisabled = String(!canUndo);
}

/** @param {number | null} number */
function setPlaying(number) {
  playing = number;
  player.pause();
  list.querySelectorAll(".play").forEach((button, place) => (button.ariaPressed = String(place === number)));
}

/** @param {number} number */
async function toggle(number) {
  setPlaying(playing === number ? null : number);
  if (playing === null) return;
  try {
    const url = audioUrls.get(number) ?? /** @type {{ url: string }} */ (await callTool("panel_audio", { sound: number })).url;
    audioUrls.set(number, url);
    if (playing !== number) return;
    player.src = url;
    await player.play();
  } catch (error) {
    // Pressing another button interrupts a sound that is starting, which is no fault.
    if (playing !== number) return;
    setPlaying(null);
    sayFault(error);
  }
}

/**
 * @param {"panel_keep" | "panel_undo"} tool
 * @param {object} more
 * @param {string} pressed What the model is told, so that it knows what the sound now is.
 */
async function change(tool, more, pressed) {
  if (isChanging) return;
  isChanging = true;
  try {
    const { message, state } = /** @type {{ message: string, state: State }} */ (await callTool(tool, more));
    showState(state);
    say(message);
    const text = `The musician pressed ${pressed} in Moondust's panel. ${message}`;
    // A client need not take it, and get_status lists the step too.
    request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
  } catch (error) {
    sayFault(error);
    goAheadButton.hidden = !statusLine.textContent?.endsWith(HELD_BACK);
    goAheadButton.onclick = () => change(tool, { ...more, confirm: true }, pressed);
  } finally {
    isChanging = false;
  }
}

/** @param {Message} message */
function receive({ id, method, params, result, error }) {
  if (method === undefined && id !== undefined) {
    if (error) awaited.get(id)?.reject(new Error(error.message));
    else awaited.get(id)?.resolve(result);
    awaited.delete(id);
  } else if (method === "ui/notifications/tool-result") {
    showResult(/** @type {ToolResult} */ (params)).catch(sayFault);
  } else if (method === "ui/notifications/tool-cancelled") {
    say("Cancelled.");
  } else if (method === "ui/notifications/host-context-changed") {
    adopt(/** @type {HostContext} */ (params));
  } else if (method === "ui/resource-teardown" || method === "ping") {
    if (method !== "ping") setPlaying(null);
    send({ id, result: {} });
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: "Method not found" } });
  }
}

addEventListener("message", ({ source, data }) => {
  if (source === parent && data?.jsonrpc === "2.0") receive(data);
});
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (key === "Escape") setPlaying(null);
  if (!/^\d$/.test(key) || ctrlKey || metaKey || altKey) return;
  const button = list.querySelectorAll("button.play")[Number(key)];
  if (!(button instanceof HTMLButtonElement)) return;
  button.focus();
  button.click();
});
player.onended = () => setPlaying(null);
undoButton.onclick = () => undoButton.ariaDisabled === "true" || change("panel_undo", {}, "Undo");

const greeting = { protocolVersion: "2026-01-26", appInfo: { name: "Moondust", version: "1" }, appCapabilities: {} };
const { hostContext } = /** @type {{ hostContext?: HostContext }} */ (await request("ui/initialize", greeting));
adopt(hostContext ?? {});
send({ method: "ui/notifications/initialized", params: {} });
new ResizeObserver(() => {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}).observe(document.body);
