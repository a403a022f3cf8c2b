/**
 * The one rule for all input: a control that has just appeared, changed or moved under a finger or a key takes no
 * press. That press was meant for what was there before, and a move cannot be taken back.
 */

const SETTLE_MILLIS = 400;
/** A control that shifts by no more than this is still under the finger. */
const SLACK_PIXELS = 8;
const CONTROLS = "button, a[href], summary, input[type=radio], input[type=checkbox], label.check, dialog[open]";

interface Sighting {
  meaning: string;
  edges: number[];
  changed: number;
  moved: number;
}

let controls = new Map<Element, Sighting>();
let lookIsDue = false;
/** When the focus last moved without being steered. */
let focusJumped = Number.NEGATIVE_INFINITY;
let steering = false;
let pointerDown: number | undefined;

/** What pressing it would do, as far as its face tells. A clock on it may run. */
function meaningOf(control: HTMLElement): string {
  const clock = control.querySelector("[role=timer]")?.textContent ?? "";
  const words = control.getAttribute("aria-label") ?? control.textContent.replace(clock, "");
  return `${words} ${control.getAttribute("aria-pressed") === "true"}`;
}

/** In the layout, which scrolling does not change. */
function placeOf(control: HTMLElement): { x: number; y: number } {
  const parent = control.offsetParent instanceof HTMLElement ? placeOf(control.offsetParent) : { x: 0, y: 0 };
  return { x: parent.x + control.offsetLeft, y: parent.y + control.offsetTop };
}

function edgesOf(control: HTMLElement): number[] {
  const { x, y } = placeOf(control);
  return [x, y, x + control.offsetWidth, y + control.offsetHeight];
}

function look(): void {
  lookIsDue = false;
  const now = performance.now();
  const modal = [...document.querySelectorAll("dialog[open]")].at(-1);
  const found = new Map<Element, Sighting>();
  for (const control of document.querySelectorAll<HTMLElement>(CONTROLS)) {
    if (control.matches(":disabled") || (modal && !modal.contains(control))) continue;
    const [before, meaning, edges] = [controls.get(control), meaningOf(control), edgesOf(control)];
    const stayed = before?.edges.every((edge, side) => Math.abs(edge - (edges[side] ?? 0)) <= SLACK_PIXELS);
    const changed = before?.meaning === meaning ? before.changed : now;
    found.set(control, { meaning, edges, changed, moved: before && stayed ? before.moved : now });
  }
  controls = found;
}

function refuseIfUnsettled(event: Event, began: number, byKey: boolean): void {
  if (lookIsDue) look();
  const control = event.target instanceof Element && event.target.closest(CONTROLS);
  // Of a dialog, only the backdrop takes a press.
  if (control instanceof HTMLDialogElement && control !== event.target) return;
  const seen = control && controls.get(control);
  if (!seen || !event.isTrusted) return;
  const isHeld = event instanceof KeyboardEvent && event.repeat;
  if (!isHeld && began - Math.max(seen.changed, byKey ? focusJumped : seen.moved) >= SETTLE_MILLIS) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** For a press that changes what the next one would do, though the control looks the same. */
export function unsettle(control: Element): void {
  const seen = controls.get(control);
  if (seen) seen.changed = performance.now();
}

export function guardPresses(): void {
  const watched = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(() => {
    if (!lookIsDue) requestAnimationFrame(() => lookIsDue && look());
    lookIsDue = true;
  }).observe(document.body, watched);

  const on = <Kind extends keyof WindowEventMap>(kind: Kind, listener: (event: WindowEventMap[Kind]) => void) =>
    addEventListener(kind, listener, true);
  on("pointerdown", (event) => {
    pointerDown = event.timeStamp;
  });
  on("pointercancel", () => {
    pointerDown = undefined;
  });
  on("click", (event) => {
    // A click with no count comes from a key, which was judged when it went down, or from a screen reader.
    if (event.detail > 0) refuseIfUnsettled(event, pointerDown ?? event.timeStamp, false);
    pointerDown = undefined;
  });
  on("keydown", (event) => {
    steering = event.key === "Tab" || event.key.startsWith("Arrow");
    if (event.key === "Enter" || event.key === " ") refuseIfUnsettled(event, event.timeStamp, true);
  });
  on("keyup", () => {
    steering = false;
  });
  on("focusin", () => {
    focusJumped = steering ? Number.NEGATIVE_INFINITY : performance.now();
  });
}
