package rollout

import (
	"fmt"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/wording"
)

// Listed keeps a reason short however large the group.
func Listed(names []string) string { return wording.Listed(names, 5) }

// Asked words a request's origin, as in "at the request of X (why)".
func Asked(origin directive.Origin) string {
	if origin.By == "" {
		return fmt.Sprintf("on request (%s)", origin.Reason)
	}
	return fmt.Sprintf("at the request of %s (%s)", origin.By, origin.Reason)
}

// AskedBy is Asked for a sentence that already says "asked for".
func AskedBy(origin directive.Origin) string {
	if origin.By == "" {
		return fmt.Sprintf("(%s)", origin.Reason)
	}
	return fmt.Sprintf("by %s (%s)", origin.By, origin.Reason)
}
