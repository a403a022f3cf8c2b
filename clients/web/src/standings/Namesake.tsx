import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { printable } from "../ui/printable";
import { type Evening, namedLike, type OnChange, withNamesakeFor, withNamesakeKept } from "./evening";

interface Props {
  evening: Evening;
  onChange: OnChange;
  /** Leaves out every file that is still in question. */
  onClose(): void;
}

/** Asks what the first namesake is. One drop may hold both a correction and another game. */
export function Namesake({ evening: { files, namesakes }, onChange, onClose }: Props) {
  const [file] = namesakes;
  if (!file) return null;
  const earlier = namedLike(files, file);
  const isOne = earlier.length === 1;
  return (
    // With a dialog of its own, the next file takes no answer from a double tap.
    <Dialog key={namesakes.length} title="The same name" onClose={onClose}>
      <p class="standings-names">
        The evening already has <bdi>{printable(file.name)}</bdi>, with other content. Is this a correction, or another
        game?
      </p>
      <div class="row standings-names">
        {earlier.map(({ name }) => (
          <Button key={name} onClick={() => onChange((old) => withNamesakeFor(old, name))}>
            A correction: replace {isOne && name === file.name ? "it" : printable(name)}
          </Button>
        ))}
        <Button onClick={() => onChange(withNamesakeKept)}>Another game: keep {isOne ? "both" : "it too"}</Button>
        {namesakes.length > 1 && (
          <Button onClick={() => onChange((old) => namesakes.reduce(withNamesakeKept, old))}>
            All {namesakes.length} are other games: keep them
          </Button>
        )}
      </div>
    </Dialog>
  );
}
