// Passes what the user does to the worker, and shows what comes back.
import { drawCloseUp, drawMap } from "./draw.js";
import { watch } from "./gestures.js";
import { listen, send } from "./queue.js";

const $ = (id) => document.getElementById(id);
const figures = document.querySelectorAll("figure");

let shown = null; // the last report
let pictures = [];
let edited = null; // the setting that has changed since it was last sent
let unsaved = false; // the address may lack something that the user has done
let playing = false;
let nextFrame;

// Sends a command of the user's, after any setting that is still being typed.
function act(command) {
  $("error").textContent = "";
  $("notice").textContent = "";
  $("copied").hidden = true;
  if (!shown?.Endless) setPlaying(false);
  sendEdited();
  if (command) send(command);
  unsaved ||= Boolean(command);
}

function sendEdited() {
  if (!edited) return;
  send({ Do: "set", Name: edited.name, Text: edited.value });
  edited = null;
  unsaved = true;
}

// On a phone, the controls that change the map are far below it.
function changeMap(command) {
  act(command);
  $("player").scrollIntoView({ block: "nearest" });
}

listen((reply) => {
  const { report, failure, latest } = reply;
  const error = failure || report.Error;
  if (error) $("error").textContent = error;
  if (!report) return;
  shown = report;
  if (reply.pictures.length > 0) {
    for (const old of pictures) old.close();
    pictures = reply.pictures;
  }
  if (report.Copy) copy(report.Copy);
  // An earlier reply knows nothing of what the user has done since.
  if (latest) {
    showControls();
    showAddress();
  }
  if (playing && (latest || shown.Endless)) playOn();
  showPanels();
});

function showControls() {
  for (const [name, value] of Object.entries(shown.Settings)) {
    const control = $("settings").elements[name];
    if (control !== edited && control.value !== String(value)) control.value = value;
  }
  for (const part of document.querySelectorAll("[data-show]")) {
    part.hidden = !part.dataset.show.includes(shown.Settings.Show);
  }
  $("moves").textContent = $("settings").elements.Moves.selectedOptions[0].title;
  $("formula").textContent = shown.Formula;
  $("terrain").hidden = !shown.Terrain;
  $("large-unit").hidden = shown.Settings.Size === 1;
  $("reread").hidden = !shown.Reread;
  $("reread").textContent = shown.Reread;
  $("undo").disabled = !shown.CanUndo;
  $("redo").disabled = !shown.CanRedo;
  for (const id of ["back", "step", "count"]) $(id).hidden = shown.Endless;
  $("step").max = shown.Steps;
  $("step").value = shown.Step;
  $("count").textContent = `${shown.Step} of ${shown.Steps}`;
  $("work").textContent = "Working…";
}

// Keeps the map in the address, so that a reload brings it back.
function showAddress() {
  if (shown.Unfinished) return;
  unsaved = shown.Link === "";
  $("unlinked").hidden = !unsaved;
  if (location.hash.slice(1) !== shown.Link) history.replaceState(null, "", `#${shown.Link}`);
}

function showPanels() {
  if (!shown) return;
  // The width of each depends on how many there are.
  figures.forEach((figure, i) => {
    figure.hidden = i >= shown.Panels.length;
  });
  shown.Panels.forEach((panel, i) => {
    const part = (selector) => figures[i].querySelector(selector);
    setText(part("h2"), panel.Title);
    figures[i].dataset.title = panel.Title;
    setText(part(".result"), panel.Caption.join("\n"));
    setText(part(".readout"), panel.Readout);
    const numbered = drawMap(part(".map"), shown, panel, pictures[i]);
    const closeUp = part(".close-up");
    closeUp.hidden = numbered || !panel.CloseUp;
    if (!closeUp.hidden) drawCloseUp(closeUp, shown, panel);
  });
}

// Leaves the same text alone, or a screen reader would say it again.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setPlaying(on) {
  playing = on;
  clearTimeout(nextFrame);
  nextFrame = null;
  $("play").textContent = on ? "Pause" : "Play";
}

// Units move at a pace that the eye can follow. Anything else plays in about eight seconds, plus the drawing.
function stepsASecond() {
  const hasUnits = ["fleet", "crowd"].includes(shown.Settings.Show);
  return $("speed").value * (hasUnits ? 5 : Math.max(shown.Steps / 8, 3));
}

// Asks for the next frame.
function playOn() {
  if (!shown.Endless && shown.Step >= shown.Steps) {
    setPlaying(false);
    return;
  }
  const steps = Math.ceil(stepsASecond() / 25);
  nextFrame ??= setTimeout(() => {
    nextFrame = null;
    send(...(shown.Endless ? Array(steps).fill({ Do: "tick" }) : [{ Do: "advance", Steps: steps }]));
  }, (1000 * steps) / stepsASecond());
}

async function copy(content) {
  const text = content.startsWith("#") ? new URL(content, location).href : content;
  $("copied").value = text;
  $("copied").hidden = false;
  try {
    await navigator.clipboard.writeText(text);
    $("notice").textContent = "Copied.";
  } catch {
    $("notice").textContent = "Copy it from the box below.";
  }
}

// Unlike act, this leaves in view the error from a setting that was just refused.
function askToCopy(what) {
  $("notice").textContent = "";
  sendEdited();
  send({ Do: what });
}

function followAddress(address) {
  const link = new URL(address).hash.slice(1);
  if (link) {
    act({ Do: "follow", Text: link });
  } else {
    send();
  }
}

for (const canvas of document.querySelectorAll(".map")) {
  watch(canvas, act, () => shown?.Size.X);
  canvas.onfocus = showPanels;
  canvas.onblur = showPanels;
}
onresize = showPanels;

$("play").onclick = () => {
  if (playing) {
    setPlaying(false);
    return;
  }
  act({ Do: "rewind" });
  setPlaying(true);
};
$("back").onclick = () => act({ Do: "advance", Steps: -1 });
$("forward").onclick = () => {
  setPlaying(false);
  act({ Do: shown?.Endless ? "tick" : "forward" });
};
$("step").oninput = () => act({ Do: "seek", Steps: $("step").valueAsNumber });
$("undo").onclick = () => act({ Do: "undo" });
$("redo").onclick = () => act({ Do: "redo" });
$("reread").onclick = () => changeMap({ Do: "reread" });
$("link").onclick = () => askToCopy("link");
$("program").onclick = () => askToCopy("program");
$("error").onclick = () => act();
for (const button of document.querySelectorAll("#maps [value]")) {
  button.onclick = () => changeMap({ Do: "generate", Name: button.value, Seed: Math.floor(Math.random() * 2 ** 32) });
}

function commitSetting() {
  if (edited?.name === "Show") changeMap();
  if (edited) act();
}
$("settings").oninput = ({ target }) => {
  edited = target;
};
$("settings").onchange = commitSetting;
$("settings").addEventListener("focusout", commitSetting);
$("settings").onsubmit = (event) => event.preventDefault();

$("file").onchange = () => {
  const [file] = $("file").files;
  if (!file) return;
  $("work").textContent = `Opening ${file.name}…`;
  changeMap({ Do: "open", Name: file.name, file });
  $("file").value = ""; // so that the same file can be chosen again
};

onkeydown = (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!isUndoKey || edited) return;
  event.preventDefault();
  act({ Do: event.shiftKey ? "redo" : "undo" });
};

onbeforeunload = (event) => {
  if (unsaved) event.preventDefault(); // so the browser asks first
};
onhashchange = (event) => followAddress(event.newURL);
followAddress(location.href);
