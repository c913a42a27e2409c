package rollout

import (
	"fmt"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/request"
)

func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Listed keeps a reason short however large the group.
func Listed(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func Stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

func Asked(origin request.Origin) string {
	if origin.By == "" {
		return fmt.Sprintf("on request (%s)", origin.Reason)
	}
	return fmt.Sprintf("at the request of %s (%s)", origin.By, origin.Reason)
}

func AskedBy(origin request.Origin) string {
	if origin.By == "" {
		return fmt.Sprintf("(%s)", origin.Reason)
	}
	return fmt.Sprintf("by %s (%s)", origin.By, origin.Reason)
}

func Mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
