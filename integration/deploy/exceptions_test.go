//go:build integration

package deploy

import (
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/account"
)

func testExceptions(t *testing.T, given roles) {
	simulated := newSandbox(t, privilegeScenario(t, "by-tag"))
	const refresh = "autoscaling:StartInstanceRefresh"
	roller := given.policies[account.Roller]
	for stack, want := range map[string]bool{"web": true, "legacy": false} {
		update := newRequest("cloudformation:ExecuteChangeSet", simulated.Stacks.Stack(stack).ID)
		update.Context["aws:ResourceTag/team"] = []string{"shop"}
		if roller.Allows(update) != want || roller.Allows(groupRequest(simulated, refresh, simulated.Compute.GroupAt(stack, "Group").Name)) != want {
			t.Errorf("the roller's permission on stack %s or its group is not %v", stack, want)
		}
	}
	for group, want := range map[string]bool{"api": true, "batch": false} {
		if roller.Allows(groupRequest(simulated, refresh, group)) != want {
			t.Errorf("the roller's permission on group %s is not %v", group, want)
		}
	}
}
