import "./page.css";

const PATHS = {
  check: "M5 13l5 5L19 7",
  close: "M6 6l12 12M18 6 6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  book: "M9 4h10v14H9ZM5 8v13h10",
  hint: "M9 18h6m-5 3h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6Z",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Zm0 4v5l3 2",
  shield: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6Zm-3 9 2 2 4-4",
  replay: "M8 5v14l11-7Z",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
