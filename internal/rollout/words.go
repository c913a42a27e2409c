package rollout

import (
	"fmt"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/wording"
)

// Listed keeps a reason short however large the group.
func Listed(names []string) string { return wording.Listed(names, 5) }

// Command words a change to this workload as the command to run, for a remedy.
func (r *Record) Command(action string, flags ...string) string {
	return wording.Change(action, r.Name, flags...)
}

// Repeat is the Command that asks again what an order asked of this workload.
func (r *Record) Repeat(order directive.Order) string {
	var flags []string
	for _, alias := range order.Aliases {
		flags = append(flags, "--alias", alias)
	}
	if order.Image != "" {
		flags = append(flags, "--image", order.Image)
	}
	if order.Force {
		flags = append(flags, "--force")
	}
	return r.Command(order.Action, flags...)
}

// RepeatRefresh is Repeat for the refresh that started the rollout.
func (r *Record) RepeatRefresh() string {
	if !r.Serving() {
		return r.Command(directive.Refresh)
	}
	return r.Repeat(r.Order.Order)
}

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

// RequestEnds follows the remedy of a failure that a window's rollout would be tried again after.
func (r *Record) RequestEnds() string {
	return " The request ends here: run " + r.RepeatRefresh() + " again, or the rollout waits for a window."
}
