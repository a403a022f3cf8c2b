import type { Table } from "bid-whist-client";
import { save } from "../ui/save";

export async function saveLog(table: Table, gameId = "game"): Promise<void> {
  save(`bid-whist-${gameId}.jsonl`, await table.exportLog(), "application/jsonl");
}
