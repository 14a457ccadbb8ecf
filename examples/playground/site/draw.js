// Draws a panel: its picture, and over that its routes, numbers and marks.

// Sizes are in pixels of the screen, so that all is as legible on a phone as on a desktop.
const smallestText = 9;
const smallestNumberedCell = 34;
const smallestArrowCell = 6;
const closeUpCell = 62;

// Draws the whole map. Returns whether there was room for the numbers.
export function drawMap(canvas, report, panel, picture) {
  canvas.style.setProperty("--shape", report.Size.X / report.Size.Y);
  const zoom = canvas.getBoundingClientRect().width / report.Size.X;
  const view = viewOf(canvas, report, zoom, { X: report.Size.X / 2, Y: report.Size.Y / 2 });
  const numbered = panel.Whole && numbersFit(view, panel.Labels ?? []);
  view.pen.imageSmoothingEnabled = zoom < 2;
  view.pen.drawImage(picture, ...view.place({ X: 0, Y: 0 }), picture.width * zoom, picture.height * zoom);
  drawOverlay(view, report, panel, numbered);
  if (panel.CloseUp && !numbered) {
    outline(view, panel.CloseUp.Focus, Math.max(3 * view.cell, 12), "#b98900");
  }
  if (canvas.matches(":focus-visible")) {
    outline(view, report.Cursor, Math.max(view.cell, 12), "#2a6fdb");
  }
  return numbered;
}

// Draws the cells around the focus, large enough for their numbers.
export function drawCloseUp(canvas, report, panel) {
  const { Focus, Corners, Cells } = panel.CloseUp;
  const view = viewOf(canvas, report, closeUpCell / report.Scale, Focus);
  const { pen, place } = view;
  pen.strokeStyle = "#b5b8bf";
  for (const { At, Colour } of Cells) {
    pen.beginPath();
    for (const { X, Y } of Corners) pen.lineTo(...place({ X: At.X + X, Y: At.Y + Y }));
    pen.closePath();
    pen.fillStyle = Colour;
    pen.fill();
    pen.stroke();
  }
  drawOverlay(view, report, panel, true);
}

// Clears a canvas. Its view has a pen, the side of a cell, and a function that places a
// pixel of the picture on the canvas, with centre in the middle.
function viewOf(canvas, report, zoom, centre) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";
  pen.lineCap = "round";
  pen.textBaseline = "middle";
  const place = ({ X, Y }) => [width / 2 + (X - centre.X) * zoom, height / 2 + (Y - centre.Y) * zoom];
  return { pen, place, cell: report.Scale * zoom };
}

function drawOverlay(view, report, panel, numbered) {
  const { pen } = view;
  pen.globalAlpha = numbered ? 0.35 : 1;
  for (const line of panel.Lines ?? []) drawLine(view, line);
  pen.globalAlpha = 1;
  if (view.cell >= smallestArrowCell) {
    for (const arrow of panel.Arrows ?? []) drawArrow(view, arrow, numbered);
  }
  for (const mark of [...(panel.Marks ?? []), ...report.Ends]) {
    drawMark(view, mark, report.Settings.Size, numbered);
  }
  if (numbered) {
    for (const label of panel.Labels ?? []) drawLabel(view, label);
  }
}

function drawLine({ pen, place, cell }, { Points, Colour }) {
  pen.beginPath();
  for (const point of Points) pen.lineTo(...place(point));
  pen.lineWidth = Math.max(cell / 10, 2);
  pen.strokeStyle = Colour;
  pen.stroke();
}

// An arrow keeps to the edge of a cell that has a number in the middle.
function drawArrow({ pen, place, cell }, { From, To }, numbered) {
  const size = cell * (numbered ? 0.08 : 0.22);
  pen.save();
  pen.translate(...place(From));
  pen.rotate(Math.atan2(To.Y - From.Y, To.X - From.X));
  pen.translate(numbered ? cell * 0.38 : 0, 0);
  pen.beginPath();
  pen.moveTo(size * 1.2, 0);
  pen.lineTo(-size, size * 0.75);
  pen.lineTo(-size, -size * 0.75);
  pen.fillStyle = "#3b4252";
  pen.fill();
  pen.restore();
}

function drawMark(view, { At, Colour, Letter, Hollow }, unitSize, numbered) {
  const { pen, place, cell } = view;
  const body = unitSize * cell;
  if (unitSize > 1) outline(view, At, body, Colour);
  if (unitSize > 1 && !Letter) return;

  let [x, y] = place(At);
  let radius = Letter ? Math.max(cell * 0.24, 8) : Math.max(cell * 0.34, 4);
  if (numbered) {
    // Out of the way of the numbers, at the foot of the body.
    radius = Math.max(cell * 0.16, 6);
    y += body / 2 - radius;
  }
  pen.beginPath();
  pen.arc(x, y, Hollow ? radius * 1.15 + 2 : radius, 0, 2 * Math.PI);
  pen.fillStyle = Colour;
  pen.strokeStyle = Colour;
  pen.lineWidth = 1.5;
  if (Hollow) {
    pen.stroke();
  } else {
    pen.fill();
  }
  write(pen, Letter, x, y + radius / 10, { size: radius * 1.4, weight: "bold", colour: "#fff" });
}

function outline({ pen, place }, at, side, colour) {
  const [x, y] = place(at);
  pen.lineWidth = 2;
  pen.strokeStyle = colour;
  pen.strokeRect(x - side / 2 + 1, y - side / 2 + 1, side - 2, side - 2);
}

const textSize = (cell) => Math.max(cell / 5.6, smallestText);

function numbersFit({ cell }, labels) {
  const digitWidth = 0.6 * textSize(cell);
  const digits = ({ Left, Right, Middle }) => Math.max(Left.length + Right.length + 1, Middle.length + 2);
  return cell >= smallestNumberedCell && labels.every((label) => digits(label) * digitWidth <= cell);
}

function drawLabel({ pen, place, cell }, { At, Left, Right, Middle }) {
  const [x, y] = place(At);
  const size = textSize(cell);
  const small = { size, colour: "#000", room: cell * 0.37 };
  write(pen, Left, x - cell * 0.4, y - cell * 0.24, { ...small, align: "left" });
  write(pen, Right, x + cell * 0.4, y - cell * 0.24, { ...small, align: "right" });
  write(pen, Middle, x, y + cell * 0.03, { size: size * 1.2, weight: "bold", colour: "#000", room: cell * 0.9 });
}

function write(pen, text, x, y, { size, colour, room, weight = "normal", align = "center" }) {
  pen.font = `${weight} ${size}px system-ui, sans-serif`;
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, x, y, room);
}
