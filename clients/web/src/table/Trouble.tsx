import { Problem } from "../ui/Problem";
import type { Turn } from "./turn";

const UNANSWERED = "The server has not answered yet. Your move goes through when it does.";

/** Why the viewer's move has not counted, if it has not. */
export function Trouble({ turn }: { turn: Turn }) {
  return <Problem error={turn.unanswered ? UNANSWERED : turn.error} />;
}
