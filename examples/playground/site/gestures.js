// Turns the mouse, fingers and keys on a map into commands.
import { send } from "./queue.js";

const cursorMoves = { ArrowLeft: { X: -1 }, ArrowRight: { X: 1 }, ArrowUp: { Y: -1 }, ArrowDown: { Y: 1 } };

// How far from S or G a press picks it up, in pixels of the screen.
const reach = 9;

const tool = () => document.querySelector("[name=tool]:checked").value;
const isReading = () => tool() === "read";
const isMouse = (event) => event.pointerType === "mouse";

// The pointer whose stroke is under way, if any.
let painter = null;

function endStroke(how) {
  if (painter === null) return;
  painter = null;
  send({ Do: how });
}

// A second finger, wherever it lands, makes the stroke a pinch.
addEventListener("pointerdown", (event) => {
  if (!event.isPrimary) endStroke("cancel");
});

// pictureWidth returns the width of the picture on the canvas, or nothing before there is one.
export function watch(canvas, act, pictureWidth) {
  const zoom = () => pictureWidth() / canvas.getBoundingClientRect().width;

  function pixel(event) {
    const { left, top } = canvas.getBoundingClientRect();
    return { X: Math.floor((event.clientX - left) * zoom()), Y: Math.floor((event.clientY - top) * zoom()) };
  }

  canvas.onpointerdown = (event) => {
    if (!pictureWidth() || !event.isPrimary || event.button !== 0) return;
    if (isReading()) {
      send({ Do: "point", ...pixel(event) });
      return;
    }
    painter = event.pointerId;
    canvas.setPointerCapture(painter);
    act({ Do: "press", Name: tool(), Reach: Math.round(reach * zoom()), ...pixel(event) });
  };
  canvas.onpointermove = (event) => {
    if (event.pointerId === painter) {
      send({ Do: "drag", ...pixel(event) });
    } else if ((isMouse(event) || isReading()) && pictureWidth()) {
      send({ Do: "point", ...pixel(event) });
    }
  };
  canvas.onpointerup = () => endStroke("release");
  canvas.onpointercancel = () => endStroke("cancel");
  canvas.onpointerleave = (event) => {
    if (isMouse(event)) send({ Do: "point", X: -1, Y: -1 }); // a finger leaves as soon as it is lifted
  };

  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const move = cursorMoves[event.key];
    const brush = isReading() ? null : tool();
    const keyTools = { " ": brush, enter: brush, s: "start", g: "goal" };
    const keyTool = keyTools[event.key.toLowerCase()];
    if (!move && !keyTool) return;
    event.preventDefault();
    act(move ? { Do: "cursor", ...move } : { Do: "key", Name: keyTool });
  };
}
