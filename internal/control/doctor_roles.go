package control

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloud/profiles"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// profileUse is an instance profile that one of a workload's groups launches with.
type profileUse struct {
	workload, group, profile string
	// observed is set where the policy only observes, and spared where a rollout can do without passing the role.
	observed, spared bool
}

// checkPassRoles compares the roles of the workloads' instances with the module's pass_roles. It asks neither IAM nor EC2
// what the roller may do, as a policy in observe mode has earned it nothing yet.
func (e *doctorRun) checkPassRoles(ctx context.Context, live liveFleet, names []string) {
	uses := e.profileUses(ctx, live, names)
	if len(uses) == 0 {
		return
	}
	allowed, err := e.table.PassRoles(ctx)
	if err != nil {
		e.unread(api.Warning, "", "the module's pass_roles", err)
		return
	}
	if !allowed.Exists() {
		e.add(api.Warning, "", fleet.Problem{
			Code: "pass-roles-unknown", Reason: "pass_roles was not checked, as the table has no copy of it", Remedy: "Apply the module again.",
		})
		return
	}
	roles, err := profiles.List(ctx, e.config)
	if err != nil {
		e.unread(api.Warning, "", "pass_roles was not checked, as the instance profiles", err)
		return
	}
	passable, before := matchingAny(allowed.Value), len(e.checks)
	for _, use := range uses {
		if role := roles.Of(use.profile); role == "" {
			e.add(api.Warning, use.workload, fleet.Problem{
				Code: "no-instance-role", Reason: fmt.Sprintf("%s launches with the instance profile %s, which does not exist or has no role", use.group, use.profile),
				Remedy: "Give its launch template a profile whose role lets the SSM agent register.",
			})
		} else if !passable.MatchString(role) {
			e.reportUnlisted(use, role)
		}
	}
	if len(e.checks) == before {
		e.ok("pass-roles", "pass_roles covers the instances' roles")
	}
}

func (e *doctorRun) reportUnlisted(use profileUse, role string) {
	level, outcome := api.Error, "AWS may refuse its rollouts"
	if use.observed {
		level, outcome = api.Warning, outcome+" once the policy no longer only observes"
	} else if use.spared {
		level, outcome = api.Warning, "AWS may refuse any instance refresh that amiroll starts there"
	}
	e.add(level, use.workload, fleet.Problem{
		Code: "pass-role-missing", Reason: fmt.Sprintf("the role of %s is not in pass_roles, so %s", use.group, outcome),
		Remedy: "Add " + role + " to the module's pass_roles.",
	})
}

func (e *doctorRun) profileUses(ctx context.Context, live liveFleet, names []string) (uses []profileUse) {
	var skipped []string
	for _, w := range live.survey.Workloads {
		if len(w.Policies) == 0 || !slices.Contains(names, w.Name) {
			continue
		}
		if e.clock.Now().After(e.stopBy) {
			skipped = append(skipped, w.Name)
			continue
		}
		serviceRole := w.Stack != nil && w.Stack.Role != ""
		for _, member := range w.Members {
			for _, ref := range member.Sources {
				// Only a stack's update with the roller's permissions passes a launch configuration's role.
				if ref.Configuration != "" && (w.Stack == nil || serviceRole) {
					continue
				}
				source, err := e.cloud.Source(ctx, ref)
				if err != nil {
					e.unread(api.Warning, w.Name, "the instance profile of "+member.Name, err)
				}
				use := profileUse{w.Name, member.Name, profileOf(source), live.Policies.For(w.Policies[0], w.Name).Observe, serviceRole && member.RolledBy != fleet.ByAmiroll}
				if use.profile != "" && !slices.Contains(uses, use) {
					uses = append(uses, use)
				}
			}
		}
	}
	if len(skipped) > 0 {
		e.add(api.Warning, "", fleet.Problem{
			Code: "out-of-time", Reason: "there was no time to check the roles of " + wording.Count(len(skipped), "workload"),
			Remedy: "Run `amiroll doctor --policy NAME` for one policy at a time.",
		})
	}
	return uses
}

func profileOf(source *cloud.Source) string {
	if source == nil {
		return ""
	}
	return source.Profile
}

// matchingAny reads ARNs as an IAM policy's Resource does, with the wildcards * and ?.
func matchingAny(arns []string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	patterns := make([]string, len(arns))
	for i, arn := range arns {
		patterns[i] = wildcards.Replace(regexp.QuoteMeta(arn))
	}
	return regexp.MustCompile("^(?:" + strings.Join(patterns, "|") + ")$")
}
