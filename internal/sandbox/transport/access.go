package transport

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Denial takes permissions from amiroll. It is also the journal's fact for that.
type Denial struct {
	// Actions are IAM actions, in which * is a wildcard.
	Actions []string
	// Function is empty for all three.
	Function string
	// Until is zero for good.
	Until time.Time
}

func (d Denial) String() string {
	return "amiroll loses the permission for " + strings.Join(d.Actions, ", ")
}

// Deny puts a denial in force.
func (g *Gateway) Deny(denial Denial) {
	g.denials = append(g.denials, denial)
	g.world.Note(denial)
}

// Denies reports whether a denial keeps the principal from the action now.
func (g *Gateway) Denies(principal, action string) bool {
	return principal != sim.Outsider && slices.ContainsFunc(g.denials, func(d Denial) bool {
		return (d.Function == "" || d.Function == principal) &&
			(d.Until.IsZero() || g.world.Now().Before(d.Until)) &&
			slices.ContainsFunc(d.Actions, func(pattern string) bool {
				matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action))
				return matched
			})
	})
}

func (g *Gateway) permit(principal string, operation *Operation, input any) error {
	if g.Denies(principal, operation.Action) {
		return AccessDenied(principal, operation.Action, "")
	}
	if g.Permit != nil && principal != sim.Outsider {
		if err := g.Permit(principal, operation.Action, input); err != nil {
			return AccessDenied(principal, operation.Action, " ("+err.Error()+")")
		}
	}
	return nil
}

// AccessDenied words a missing permission as the action's service does. Detail ends the message.
func AccessDenied(principal, action, detail string) error {
	message := fmt.Sprintf("User: arn:%s:sts::%s:assumed-role/amiroll-%s/amiroll-%[3]s is not authorized to perform: %s "+
		"because no identity-based policy allows the %[4]s action%s", sim.Partition, sim.Account, principal, action, detail)
	switch service, _, _ := strings.Cut(action, ":"); service {
	case "ec2":
		return sim.Refuse("UnauthorizedOperation", "You are not authorized to perform this operation. %s", message)
	case "sns":
		return sim.Refuse("AuthorizationError", "%s", message)
	case "dynamodb", "ecs", "lambda", "ssm":
		return sim.Refuse("AccessDeniedException", "%s", message)
	}
	return sim.Refuse("AccessDenied", "%s", message)
}
