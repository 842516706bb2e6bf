import { useEffect } from "preact/hooks";
import { Button } from "../../ui/controls";
import { useNotices } from "../notices";

const SHOWN_FOR = 6000; // milliseconds; a failure stays until it is dismissed

export function Toast() {
  const { notice, tell } = useNotices();
  useEffect(() => {
    if (notice?.kind !== "saved") return;
    const timer = setTimeout(() => tell(null), SHOWN_FOR);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div id="notice" class="screen-only" aria-live="polite">
      {notice && (
        <div class={`toast ${notice.kind}`}>
          <span>{notice.words}</span>
          {notice.undo && (
            <Button class="link" onClick={notice.undo}>
              Undo
            </Button>
          )}
          <Button class="link" aria-label="Dismiss" onClick={() => tell(null)}>
            ×
          </Button>
        </div>
      )}
    </div>
  );
}
