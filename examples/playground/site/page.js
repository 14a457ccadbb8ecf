// Passes what the user does to the worker, and shows what comes back.
import { drawCloseUp, drawMap } from "./draw.js";
import { watch } from "./gestures.js";
import { listen, send } from "./queue.js";

const $ = (id) => document.getElementById(id);
const figures = document.querySelectorAll("figure");

let shown = null; // the last report
let pictures = [];
let edited = null; // the setting that has changed since it was last sent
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
}

function sendEdited() {
  if (!edited) return;
  send({ Do: "set", Name: edited.name, Text: edited.value });
  edited = null;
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
  $("unlinked").hidden = shown.Link !== "";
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

// Asks for the next frame. A whole run takes at most about eight seconds, plus the drawing.
function playOn() {
  if (shown.Endless) {
    sendLater({ Do: "tick" }, 150);
  } else if (shown.Step < shown.Steps) {
    sendLater({ Do: "advance", Steps: Math.ceil(shown.Steps / 200) }, Math.min(Math.max(8000 / shown.Steps, 40), 300));
  } else {
    setPlaying(false);
  }
}

function sendLater(command, delay) {
  nextFrame ??= setTimeout(() => {
    nextFrame = null;
    send(command);
  }, delay);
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
$("reread").onclick = () => act({ Do: "reread" });
$("link").onclick = () => askToCopy("link");
$("program").onclick = () => askToCopy("program");
$("error").onclick = () => act();
for (const button of document.querySelectorAll("#maps [value]")) {
  button.onclick = () => act({ Do: "generate", Name: button.value });
}

function commitSetting() {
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
  act({ Do: "open", Name: file.name, file });
  $("file").value = ""; // so that the same file can be chosen again
};

onkeydown = (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!isUndoKey || edited) return;
  event.preventDefault();
  act({ Do: event.shiftKey ? "redo" : "undo" });
};

onhashchange = (event) => followAddress(event.newURL);
followAddress(location.href);
