// Draws the steps that script.py worked out. It knows no rule of the game, and not who may see which card.
"use strict";

const SEATS = ["N", "E", "S", "W"];
const VIEWERS = ["open", ...SEATS];
const SHARED = ["turn", "toDo", "bidder", "contract", "needs", "books", "score"];
const PRIVATE = [...SEATS, "kitty", "discards", "aside", "said", "playable", "moves"];

const byId = (id) => document.getElementById(id);
const faces = JSON.parse(byId("faces").textContent);
const replay = byId("replay");
const seatName = (seat) => byId(`seat-${seat}`).getAttribute("aria-label");

let file; // the report in view: its hands, texts and findings
let hand;
let step = 0;
let viewer = "open";

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function chunks(text, size) {
  return Array.from({ length: text.length / size }, (_, at) => text.slice(at * size, (at + 1) * size));
}

function scene() {
  const values = {};
  const tracks = [...hand.shared, ...hand.views[viewer]];
  [...SHARED, ...PRIVATE].forEach((name, index) => {
    const track = hand.tracks[tracks[index]];
    for (let at = 0; at < track.length && track[at] <= step; at += 2) values[name] = file.texts[track[at + 1]];
  });
  return values;
}

// Drawing

function card(letter, { seat = "", style = "card", states = [] } = {}) {
  const { suit, rank, words } = faces[letter];
  const pip = byId("pips").content.querySelector(`.${suit}`);
  const element = make("span", `${style} ${suit}`, make("b", "", rank));
  if (pip) element.append(pip.cloneNode(true), ...(style === "card" ? [pip.cloneNode(true)] : []));
  const labels = [words];
  const note = (name, label) => {
    element.classList.add(name);
    labels.push(label);
  };
  states.filter(Boolean).forEach(([name, label]) => note(name, label));
  if (hand.offences.includes(seat + letter)) {
    note("offence", "the offending card");
    element.append(make("i", "badge offence", "!"));
  } else if (hand.proofs.includes(seat + letter)) {
    note("proof", "the proof");
    element.append(make("i", "badge proof", "P"));
  }
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", labels.join(", "));
  return element;
}

// The viewer sits at the bottom.
function placeOf(seat) {
  const bottom = SEATS.indexOf(viewer === "open" ? "S" : viewer);
  return ["bottom", "left", "top", "right"][(SEATS.indexOf(seat) - bottom + 4) % 4];
}

function drawSeat(seat, now) {
  const element = byId(`seat-${seat}`);
  element.className = `seat ${placeOf(seat)}`;
  element.classList.toggle("on-turn", now.turn === seat);
  const roles = [seat === hand.dealer && "dealer", seat === now.bidder && "bidder"];
  element.querySelector(".role").textContent = roles.filter(Boolean).join(", ");
  const choosing = now.turn === seat && now.playable;
  const cards = [...now[seat]].map((letter) => {
    const legality = now.playable.includes(letter) ? ["legal", "legal"] : ["barred", "not legal now"];
    return card(letter, { seat, states: [choosing && letter !== "?" && legality] });
  });
  const pile = element.querySelector(".cards");
  pile.replaceChildren(...cards);
  // A screen reader says "12 cards, face down" once.
  const faceDown = /^#+$/.test(now[seat]);
  pile.setAttribute("role", faceDown ? "img" : "group");
  pile.setAttribute("aria-label", `${cards.length} cards${faceDown ? ", face down" : ""}`);
}

function playsOf(trick) {
  return chunks(trick.plays, 2).map(([seat, letter], at) => ({ seat, letter, step: trick.from + at }));
}

function drawCentre() {
  const trick = hand.tricks.filter((each) => each.from <= step).pop();
  if (!trick) {
    const bids = hand.bids.filter(([, , at]) => at <= step);
    byId("trick").replaceChildren(...bids.map(([seat, bid]) => make("span", `call ${placeOf(seat)}`, bid)));
    return;
  }
  const cards = playsOf(trick)
    .filter((play) => play.step <= step)
    .map((play) => {
      const won = play.seat === trick.winner && step >= trick.to;
      const states = [[placeOf(play.seat), `by ${seatName(play.seat)}`], won && ["won", "wins"]];
      const element = card(play.letter, { seat: play.seat, states });
      element.classList.toggle("fresh", play.step === step);
      return element;
    });
  byId("trick").replaceChildren(...cards);
}

// The rows outlive a step, so that a trick's button keeps the focus.
function layTricks() {
  const rows = hand.tricks.map((trick, index) => {
    const button = make("button", "", String(index + 1));
    Object.assign(button.dataset, { hand: hand.number, step: trick.to });
    button.setAttribute("aria-label", `Show trick ${index + 1}`);
    const head = make("th", "", button);
    head.scope = "row";
    return make("tr", "", head, ...SEATS.map(() => make("td", "")));
  });
  byId("tricks").tBodies[0].replaceChildren(...rows);
  byId("tricks").closest("section").hidden = !rows.length;
}

function drawTricks() {
  hand.tricks.forEach((trick, index) => {
    const row = byId("tricks").tBodies[0].rows[index];
    row.className = step < trick.from ? "later" : step <= trick.to ? "current" : "";
    // Face up, the whole hand is listed. A seat has seen only what has been played.
    const known = viewer === "open" ? Infinity : step;
    for (const play of playsOf(trick)) {
      const states = [
        play.step === trick.from && !trick.unled && ["led", "led"],
        play.seat === trick.winner && trick.to <= known && ["won", "wins"],
      ];
      const shown = play.step <= known ? [card(play.letter, { seat: play.seat, style: "chip", states })] : [];
      row.cells[SEATS.indexOf(play.seat) + 1].replaceChildren(...shown);
    }
  });
}

function drawAuction(now) {
  const bids = hand.bids.filter(([, , at]) => at <= step);
  const items = bids.map(([seat, bid]) => make("li", "", make("span", "", seatName(seat)), " ", make("b", "", bid)));
  const none = make("li", "", make("span", "", hand.bids.length ? "No bid yet" : "No bids recorded"));
  byId("bids").replaceChildren(...(items.length ? items : [none]));
  const chip = (letter) => card(letter, { style: "chip" });
  const swap = ([seat, joker, drawn]) => make("span", "swap", seatName(seat), chip(joker), "for", chip(drawn));
  const piles = {
    kitty: [...now.kitty].map(chip),
    discards: [...now.discards].map(chip),
    aside: chunks(now.aside, 3).map(swap),
  };
  for (const [id, pile] of Object.entries(piles)) {
    byId(id).replaceChildren(...pile);
    byId(id).parentElement.hidden = !pile.length;
  }
}

function drawCaption(now) {
  byId("said").textContent = now.said;
  byId("turn").textContent = now.toDo && `${now.toDo}.`;
  byId("moves").textContent = now.moves && `Legal: ${now.moves}.`;
  const flagged = file.findings.filter((each) => each.hand === hand.number && each.step === step);
  const notes = flagged.map((each) => make("p", "finding", each.message));
  if (hand.ruling && step === hand.steps - 1) notes.push(make("p", "ruling", `Ruling: ${hand.ruling}`));
  byId("flagged").replaceChildren(...notes);
}

function draw() {
  const now = scene();
  byId("contract").textContent = now.contract ? `${seatName(now.bidder)}, ${now.contract}` : "–";
  byId("contract").previousElementSibling.textContent = now.needs ? `Contract, needs ${now.needs}` : "Contract";
  byId("books").textContent = now.books || "–";
  byId("score").textContent = now.score;
  SEATS.forEach((seat) => drawSeat(seat, now));
  drawCentre();
  drawTricks();
  drawAuction(now);
  drawCaption(now);
  byId("key-offence").hidden = !hand.offences.length;
  byId("key-proof").hidden = !hand.proofs.length;
  byId("seq").textContent = `Event ${hand.seqs[step]}`;
  byId("viewer").querySelector(`[value=${viewer}]`).checked = true;
  byId("step").max = hand.steps - 1;
  byId("step").value = step;
  byId("step").setAttribute("aria-valuetext", `${step + 1} of ${hand.steps}`);
}

// Moving about

function go(toHand, toStep) {
  if (!toHand) return;
  step = Math.min(toStep, toHand.steps - 1);
  if (toHand !== hand) {
    hand = toHand;
    byId("hand").value = hand.number;
    layTricks();
  }
  draw();
}

const numbered = (number) => file.hands.find((each) => each.number === Number(number));
const neighbour = (by) => file.hands[file.hands.indexOf(hand) + by];
const trickEnds = () => hand.tricks.map((trick) => trick.to);

const actions = {
  next: () => (step < hand.steps - 1 ? go(hand, step + 1) : go(neighbour(1), 0)),
  back: () => (step > 0 ? go(hand, step - 1) : go(neighbour(-1), Infinity)),
  trickNext: () => go(hand, trickEnds().find((end) => end > step) ?? Infinity),
  trickBack: () => go(hand, trickEnds().filter((end) => end < step).pop() ?? 0),
  start: () => go(hand, 0),
  end: () => go(hand, Infinity),
  handNext: () => go(neighbour(1), 0),
  handBack: () => go(neighbour(-1), 0),
  finding() {
    const ahead = (each) => each.hand > hand.number || (each.hand === hand.number && each.step > step);
    const found = file.findings.find(ahead) ?? file.findings[0];
    if (found) go(numbered(found.hand), found.step);
  },
  view() {
    viewer = VIEWERS[(VIEWERS.indexOf(viewer) + 1) % VIEWERS.length];
    draw();
  },
};

function openFile() {
  const reports = [...document.querySelectorAll(".report")];
  const report = reports.find((each) => `#${each.id}` === location.hash) ?? reports[0];
  reports.forEach((each) => (each.hidden = each !== report));
  for (const link of document.querySelectorAll(".files a")) {
    link.setAttribute("aria-current", link.hash === `#${report.id}`);
  }
  const data = report?.querySelector("script");
  replay.hidden = !data;
  if (!data) return;
  data.after(replay);
  file = JSON.parse(data.textContent);
  file.findings = [...report.querySelectorAll(".findings button")]
    .map((button) => ({
      hand: Number(button.dataset.hand),
      step: Number(button.dataset.step),
      message: button.parentElement.querySelector(".message").textContent,
    }))
    .sort((one, other) => one.hand - other.hand || one.step - other.step);
  const faulty = new Set(file.findings.map((each) => each.hand));
  const label = ({ number }) => `Hand ${number}${faulty.has(number) ? " (finding)" : ""}`;
  byId("hand").replaceChildren(...file.hands.map((each) => new Option(label(each), each.number)));
  const [first] = file.findings;
  go(first ? numbered(first.hand) : file.hands[0], first?.step ?? 0);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button") ?? target.closest("#tricks tr")?.querySelector("button");
  if (button?.dataset.action) actions[button.dataset.action]();
  if (!button?.dataset.hand) return;
  go(numbered(button.dataset.hand), Number(button.dataset.step));
  if (replay.contains(button)) {
    replay.querySelector(".felt").scrollIntoView({ block: "nearest" });
  } else {
    replay.scrollIntoView();
    replay.querySelector("[data-action=next]").focus({ preventScroll: true });
  }
});

document.addEventListener("keydown", (event) => {
  if (replay.hidden || event.metaKey || event.ctrlKey !== event.altKey) return; // both at once are AltGr
  // A list, a slider and radio buttons move by these keys themselves.
  if (event.key.length > 1 && event.target.matches("select, input, .scroll")) return;
  const action = {
    ArrowRight: event.shiftKey ? actions.trickNext : actions.next,
    ArrowLeft: event.shiftKey ? actions.trickBack : actions.back,
    Home: actions.start,
    End: actions.end,
    "]": actions.handNext,
    "[": actions.handBack,
    f: actions.finding,
    v: actions.view,
  }[event.key.length > 1 ? event.key : event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

byId("hand").addEventListener("change", ({ target }) => go(numbered(target.value), 0));
byId("step").addEventListener("input", ({ target }) => go(hand, Number(target.value)));
byId("viewer").addEventListener("change", ({ target }) => {
  viewer = target.value;
  draw();
});
addEventListener("hashchange", openFile);
document.documentElement.classList.add("live");
openFile();
