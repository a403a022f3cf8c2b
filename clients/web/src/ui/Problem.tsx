/** A refusal's own sentence, or nothing if there is no error. */
export function Problem({ error }: { error?: unknown }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {error instanceof Error ? error.message : String(error)}
    </p>
  );
}
