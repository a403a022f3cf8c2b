import { useMemo, useRef, useState } from "preact/hooks";
import { encode } from "uqr";
import { linkTo } from "../links";
import { Button } from "../ui/Button";

/** A link to hand on: as a QR code, as text, and through the phone's own sharing. */
export function Invitation({ credential, whose }: { credential: string; whose: string }) {
  const url = linkTo(credential);
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState("");
  const copy = () => {
    field.current?.select();
    // navigator.clipboard is missing over plain HTTP.
    if (document.execCommand("copy")) setCopied(url);
  };
  return (
    <div class="invitation">
      <QrCode text={url} label={`QR code for ${whose}`} />
      <input
        ref={field}
        readOnly
        value={url}
        aria-label={`Link for ${whose}`}
        onFocus={(event) => event.currentTarget.select()}
      />
      <div class="row">
        <Button onClick={copy}>{copied === url ? "Copied" : "Copy link"}</Button>
        {"share" in navigator && (
          <Button onClick={() => navigator.share({ title: "Bid Whist", url }).catch(() => {})}>Send</Button>
        )}
      </div>
    </div>
  );
}

function QrCode({ text, label }: { text: string; label: string }) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { border: 4 });
    return { size, path: data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("") };
  }, [text]);
  return (
    <svg class="qr-code" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label} shape-rendering="crispEdges">
      <path d={path} />
    </svg>
  );
}
