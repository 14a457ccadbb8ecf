// Passes what the user does to the worker, and draws what comes back.
const $ = (id) => document.getElementById(id);
const figures = [...document.querySelectorAll("figure")];
const worker = new Worker("worker.js");
let waiting = [], file = new Uint8Array(), busy = false, playing = false, shown;

// Commands that arrive during a search go together in the next message.
function send(...commands) {
  waiting.push(...commands);
  document.body.dataset.busy = true;
  if (busy) return;
  worker.postMessage({ commands: waiting, file });
  [waiting, file, busy] = [[], new Uint8Array(), true];
}

function act(...commands) {
  $("error").textContent = $("notice").textContent = "";
  $("copied").hidden = true;
  play(false);
  send(...commands);
}

worker.onerror = () => ($("error").textContent = "The page could not start. Serve it over HTTP.");
worker.onmessage = ({ data }) => {
  if (data.failure) return ($("error").textContent = data.failure);
  const before = shown?.report;
  [shown, busy] = [data, false];
  const { report } = data;
  if (report.Error) $("error").textContent = report.Error;
  if (report.Copy) copy(report.Copy);
  if (report.Error || JSON.stringify(report.Settings) !== JSON.stringify(before?.Settings)) {
    for (const [name, value] of Object.entries(report.Settings)) $("settings")[name].value = value;
  }
  Object.assign($("step"), { max: report.Steps, value: report.Step });
  $("count").textContent = `${report.Step} of ${report.Steps}`;
  $("link").disabled = !report.Link;
  $("link").title = report.Link ? "" : "This map is too large for a link.";
  draw();
  if (waiting.length) send();
  else document.body.dataset.busy = false;
};

function draw() {
  figures.forEach((figure, i) => {
    const { Size, Scale, Marks, Panels } = shown.report, panel = Panels[i], [canvas, caption] = figure.children;
    if ((figure.hidden = !panel)) return;
    caption.textContent = `Heuristic: ${panel.Title}\nCell by cell: ${panel.Result || "…"}\nDefault call: ${panel.Default}`;
    Object.assign(canvas, { width: Size.X, height: Size.Y });
    canvas.style.setProperty("--shape", Size.X / Size.Y);
    const pen = canvas.getContext("2d"), radius = markRadius();
    pen.putImageData(new ImageData(shown.pictures[i], Size.X), 0, 0);
    Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle", lineWidth: Math.max(Scale / 9, radius / 4) });
    const write = (text, x, y, font, colour) => Object.assign(pen, { font: `${font}px system-ui, sans-serif`, fillStyle: colour }).fillText(text, x, y);
    const ring = ({ X, Y }, size) => (pen.beginPath(), pen.arc(X, Y, size, 0, 7));
    pen.strokeStyle = panel.Labels ? "#e4282880" : "#e42828";
    for (const { X, Y } of panel.Path ?? []) pen.lineTo(X, Y);
    pen.stroke();
    for (const { At, G, H, F } of panel.Labels ?? []) {
      write(G, At.X - Scale / 4.4, At.Y - Scale / 4.2, Scale / 5.4, "#444");
      write(H, At.X + Scale / 4.4, At.Y - Scale / 4.2, Scale / 5.4, "#444");
      write(F, At.X, At.Y + Scale / 4.6, `bold ${Scale / 4}`, "#111");
    }
    for (const [at, letter, colour] of [[Marks.start, "S", "#00802f"], [Marks.goal, "G", "#961ec8"]]) {
      ring(at, radius);
      Object.assign(pen, { fillStyle: colour }).fill();
      write(letter, at.X, at.Y + radius / 12, `bold ${1.3 * radius}`, "#fff");
    }
    ring(Marks.cursor, Math.max(Scale / 2.2, radius));
    if (canvas.matches(":focus-visible")) Object.assign(pen, { strokeStyle: "#2a6fdb", lineWidth: 3 }).stroke();
  });
}

const markRadius = () => Math.max(shown.report.Scale / 3.6, shown.report.Size.X / 70);
const tool = () => document.querySelector("[name=tool]:checked").value;

for (const canvas of document.querySelectorAll("canvas")) {
  const pixel = (event) => ({
    X: Math.floor((event.offsetX * canvas.width) / canvas.clientWidth),
    Y: Math.floor((event.offsetY * canvas.height) / canvas.clientHeight),
  });
  canvas.onpointerdown = (event) => {
    if (!shown || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    // A mark may be drawn larger than its cell.
    const at = pixel(event), { start, goal } = shown.report.Marks;
    act({ Do: "press", Text: tool(), ...([start, goal].find(({ X, Y }) => Math.hypot(X - at.X, Y - at.Y) <= markRadius()) ?? at) });
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && send({ Do: "drag", ...pixel(event) });
  canvas.onpointerup = canvas.onpointercancel = () => send({ Do: "release" });
  canvas.onfocus = canvas.onblur = () => shown && draw();
  canvas.onkeydown = (event) => {
    const move = { ArrowLeft: { X: -1 }, ArrowRight: { X: 1 }, ArrowUp: { Y: -1 }, ArrowDown: { Y: 1 } }[event.key];
    const Text = { " ": tool(), enter: tool(), s: "start", g: "goal" }[event.key.toLowerCase()];
    if ((!move && !Text) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(move ? { Do: "cursor", ...move } : { Do: "key", Text });
  };
}

function play(on) {
  clearInterval(playing);
  $("play").textContent = on ? "Pause" : "Play";
  const { Step, Steps } = shown?.report ?? {};
  // A search plays in at most about eight seconds.
  const tick = () => (shown.report.Step >= Steps ? play(false) : send({ Do: "step", X: shown.report.Step + Math.ceil(Steps / 200) }));
  playing = on && setInterval(() => busy || tick(), Math.min(Math.max(8000 / Steps, 40), 250));
  if (on && Step >= Steps) send({ Do: "step", X: 0 });
}

async function copy(text) {
  Object.assign($("copied"), { value: text, hidden: false });
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  $("notice").textContent = copied ? "Copied." : "Copy it from the box below.";
}

$("play").onclick = () => play(!playing);
$("back").onclick = () => act({ Do: "step", X: shown.report.Step - 1 });
$("forward").onclick = () => act({ Do: "step", X: shown.report.Step < shown.report.Steps ? shown.report.Step + 1 : 0 });
$("step").oninput = () => act({ Do: "step", X: +$("step").value });
$("maps").onclick = ({ target }) => target.matches("button") && act({ Do: "generate", Text: target.value });
$("link").onclick = () => copy(new URL("#" + shown.report.Link, location).href);
$("program").onclick = () => act({ Do: "program" });
$("settings").onsubmit = (event) => event.preventDefault();
$("settings").onchange = () => {
  const values = Object.fromEntries(new FormData($("settings")));
  act({ Do: "settings", Settings: { ...values, Weight: +values.Weight, Size: Math.round(values.Size) } });
};
$("file").onchange = async () => {
  const [chosen] = $("file").files;
  if (!chosen) return;
  file = new Uint8Array(await chosen.arrayBuffer());
  $("file").value = "";
  act({ Do: "open", Text: chosen.name });
};
onhashchange = () => (location.hash.length > 1 ? act({ Do: "link", Text: location.hash.slice(1) }) : send());
onhashchange();
