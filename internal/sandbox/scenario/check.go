package scenario

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Limits that keep a slip of the finger from running for hours.
const (
	MaxRun     = 400 * 24 * time.Hour
	MaxDesired = 5000
)

// InstanceRole is the id of the IAM role that every simulated instance has.
const InstanceRole = "AROASANDBOXINSTANCE"

// Names returns a map's keys in order.
func Names[T any](named map[string]T) []string { return slices.Sorted(maps.Keys(named)) }

// Check finds the first mistake that can be seen without building the account.
func (s *Scenario) Check() error {
	switch {
	case s.Start.IsZero():
		return s.Mistake("start", "is missing; add a time, such as start: 2027-01-04T09:00:00Z")
	case s.RunFor <= 0 || s.RunFor > MaxRun:
		return s.Mistake("run_for", "must be a duration of up to 400d, such as run_for: 14d")
	}
	for _, check := range []func() error{s.checkImages, s.checkFleet, s.checkPolicies, s.checkLatencies, s.checkTimeline} {
		if err := check(); err != nil {
			return err
		}
	}
	return s.checkFaults("faults", s.Faults)
}

var imageOwner = regexp.MustCompile(`^(|\d{12}|amazon)$`)

func (s *Scenario) checkImages() error {
	for _, id := range Names(s.Images) {
		if !fleet.IsImageID(id) {
			return s.Mistake("images."+id, "is not an AMI id; write ami- and 17 hexadecimal digits, such as ami-0aaaaaaaaaaaaaaaa")
		}
		if owner := s.Images[id].Owner; !imageOwner.MatchString(owner) {
			return s.Mistake("images."+id+".owner", "is %q; write an account's id of 12 digits, in quotes, or amazon", owner)
		}
	}
	for _, name := range Names(s.Parameters) {
		if s.Parameters[name] == "" {
			return s.Mistake("parameters."+name, "has no value; SSM needs one")
		}
	}
	for _, name := range Names(s.DataTypes) {
		if kind := s.DataTypes[name]; kind != "text" && kind != "aws:ec2:image" {
			return s.Mistake("data_types."+name, "%q is not allowed; use text or aws:ec2:image", kind)
		}
	}
	return nil
}

func (s *Scenario) checkFleet() error {
	for _, name := range Names(s.Stacks) {
		if err := s.checkStack("stacks."+name, s.Stacks[name]); err != nil {
			return err
		}
	}
	for _, name := range Names(s.Groups) {
		if err := s.checkGroup("groups."+name, s.Groups[name]); err != nil {
			return err
		}
	}
	for _, name := range Names(s.Instances) {
		if err := s.checkInstance("instances."+name, s.Instances[name]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scenario) checkStack(field string, stack Stack) error {
	if stack.Template.Text == "" {
		return s.Mistake(field+".template", "is missing or empty; give the path of a CloudFormation template")
	}
	return s.checkKnownImages(field+".fails_on", stack.FailsOn...)
}

func (s *Scenario) checkInstance(field string, instance Instance) error {
	if !fleet.IsImageID(instance.Image) && !strings.HasPrefix(instance.Image, "resolve:ssm:") {
		return s.Mistake(field+".image", "must be an AMI id, or resolve:ssm: and a parameter's name")
	}
	return nil
}

// Capacity returns the group's sizes, with their defaults.
func (g Group) Capacity() (least, desired, most int) {
	desired = max(g.Min, 1)
	if g.Desired != nil {
		desired = *g.Desired
	}
	if g.Max != nil {
		return g.Min, desired, *g.Max
	}
	return g.Min, desired, max(2*desired, 10)
}

func (s *Scenario) checkGroup(field string, group Group) error {
	least, desired, most := group.Capacity()
	switch {
	case desired < least || desired > min(most, MaxDesired):
		return s.Mistake(field+".desired", "is %d; it must lie between min (%d) and max (%d), and be at most %d", desired, least, most, MaxDesired)
	case max(group.Protected, group.Standby) > desired:
		return s.Mistake(field, "has more protected or standby instances than the %d desired", desired)
	case slices.ContainsFunc(group.Hooks, func(hook Hook) bool { return hook.Name == "" }):
		return s.Mistake(field+".hooks", "a hook has no name; add one, such as name: %s", fleet.HookName)
	case group.SpotPercent > 100 || (group.SpotPercent > 0 && len(group.Overrides) == 0):
		return s.Mistake(field+".spot_percent", "must be at most 100, and needs overrides")
	case group.LaunchTemplate != "" && group.Image != "":
		return s.Mistake(field, "has both launch_template and image; remove one")
	case group.LaunchTemplate != "":
		return s.checkKnownImages(field+".fails_on", group.FailsOn...)
	}
	return cmp.Or(s.checkInstance(field, group.Instance), s.checkKnownImages(field+".fails_on", group.FailsOn...))
}

func (s *Scenario) checkKnownImages(field string, ids ...string) error {
	for _, id := range ids {
		if _, known := s.Images[id]; !known {
			return s.checkKnown(field, "image", Names(s.Images), id)
		}
	}
	return nil
}

func (s *Scenario) checkKnown(field, kind string, known []string, names ...string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return s.Mistake(field, "there is no %s %q; %s", kind, name, Suggest(name, known))
		}
	}
	return nil
}

// Deployed returns a policy as the Terraform module would store it: with the instances' role, if they report.
func Deployed(text JSON) string {
	var fields, gate, overrides map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &fields) != nil {
		return string(text)
	}
	changed := false
	if json.Unmarshal(fields["gate"], &gate) == nil && string(gate["mode"]) == `"report"` && gate["report_roles"] == nil {
		gate["report_roles"] = json.RawMessage(`["` + InstanceRole + `"]`)
		fields["gate"], _ = json.Marshal(gate) // all of these were just read as JSON
		changed = true
	}
	if json.Unmarshal(fields["overrides"], &overrides) == nil {
		for workload, own := range overrides {
			overrides[workload] = json.RawMessage(Deployed(JSON(own)))
			changed = changed || string(overrides[workload]) != string(own)
		}
		fields["overrides"], _ = json.Marshal(overrides)
	}
	if !changed {
		return string(text)
	}
	deployed, _ := json.Marshal(fields)
	return string(deployed)
}

func (s *Scenario) checkPolicy(field, name string, text JSON) error {
	_, err := policy.Decode(name, []byte(Deployed(text)))
	if wrong, ok := errors.AsType[*policy.Error](err); ok && len(wrong.Mistakes) > 0 {
		return s.Mistake(strings.TrimSuffix(field+"."+wrong.Mistakes[0].Field, "."), "%s", wrong.Mistakes[0].Message)
	}
	if err != nil {
		return s.Mistake(field, "%v", err)
	}
	return nil
}

func (s *Scenario) checkPolicies() error {
	texts := map[string]string{}
	for _, name := range Names(s.Policies) {
		if err := s.checkPolicy("policies."+name, name, s.Policies[name]); err != nil {
			return err
		}
		texts[name] = Deployed(s.Policies[name])
	}
	if broken := policy.Load(texts).Broken; len(broken) > 0 {
		name := Names(broken)[0]
		return s.Mistake("policies."+name+".after", "%v", broken[name])
	}
	return nil
}

func (s *Scenario) checkLatencies() error {
	if tick, given := s.Latencies["tick"]; given && tick < 100*time.Millisecond {
		return s.Mistake("latencies.tick", "must be 100ms or more")
	}
	return nil
}

func (s *Scenario) checkFaults(field string, faults Faults) error {
	if faults.CrashAt != nil && faults.CrashAt.Call < 1 {
		return s.Mistake(field+".crash_at", "needs call, which is 1 for the first call")
	}
	return nil
}

func (s *Scenario) checkTimeline() error {
	stacks := Names(s.Stacks)
	for _, step := range s.Timeline {
		if step.CreateStack != nil {
			stacks = append(stacks, step.CreateStack.Name)
		}
	}
	for i, step := range s.Timeline {
		field := fmt.Sprintf("timeline[%d]", i)
		actions := step.Actions()
		if len(actions) != 1 {
			return s.Mistake(field, "has %d actions; give each step exactly one, such as set_parameter or invoke", len(actions))
		}
		if err := s.checkStep(field+"."+actions[0], step, stacks); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scenario) checkStep(field string, step Step, stacks []string) error {
	target, onGroup := step.Target()
	switch {
	case step.SetCapacity != nil && step.SetCapacity.Desired > MaxDesired:
		return s.Mistake(field+".desired", "must be at most %d", MaxDesired)
	case step.PutHook != nil && step.PutHook.Name == "":
		return s.Mistake(field, `"name" is missing; add it`)
	case step.UpdateGroup != nil && target.Stack != "":
		return s.Mistake(field, "is for a group outside a stack; use update_stack")
	case step.UpdateGroup != nil && step.UpdateGroup.Image != "" && target.Group != "":
		return s.checkInstance(field, Instance{Image: step.UpdateGroup.Image})
	case onGroup && target.Stack != "":
		return s.checkKnown(field+".stack", "stack", stacks, target.Stack)
	case onGroup && target.Group+target.LogicalID == "":
		return s.Mistake(field, "names no group; add group, or stack and logical_id")
	case step.SetParameter != nil && (step.SetParameter.Name == "" || step.SetParameter.Value == ""):
		return s.Mistake(field, "needs a name and a value that are not empty")
	case step.SetImage != nil:
		return s.checkKnownImages(field+".id", step.SetImage.ID)
	case step.SetPolicy != nil:
		return s.checkPolicy(field+".policy", step.SetPolicy.Name, step.SetPolicy.Policy)
	case step.CreateStack != nil:
		return s.checkStack(field, step.CreateStack.Stack)
	case step.UpdateStack != nil:
		return s.checkKnown(field+".name", "stack", stacks, step.UpdateStack.Name)
	case step.CreateChangeSet != nil:
		return s.checkKnown(field+".stack", "stack", stacks, step.CreateChangeSet.Stack)
	case step.SetNestedTemplate != nil:
		return s.checkKnown(field+".stack", "stack", stacks, step.SetNestedTemplate.Stack)
	case step.FailRollback != nil || step.DeleteStack != nil:
		return s.checkKnown(field+".name", "stack", stacks, cmp.Or(step.FailRollback, step.DeleteStack).Name)
	case step.LaunchInstance != nil:
		return s.checkInstance(field, step.LaunchInstance.Instance)
	case step.SetFaults != nil:
		return s.checkFaults(field, *step.SetFaults)
	case step.Deny != nil && slices.ContainsFunc(step.Deny.Actions, func(action string) bool { return action != "*" && !strings.Contains(action, ":") }):
		return s.Mistake(field+".actions", "must be IAM actions, such as ssm:SendCommand or ec2:*")
	}
	return nil
}
